# Each dependency is the installed package if there is one, and otherwise a release pinned by its hash.
# -DCMAKE_DISABLE_FIND_PACKAGE_<package>=ON takes the pinned release regardless.
include(FetchContent)

# Provides `target`. A library of HEADERS needs only that folder; any other is built with its OPTIONS, from the
# CMakeLists.txt in its SUBDIR, as the target BUILT if that is not the package's name.
function(rowcall_require package target)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "URL;SHA256;HEADERS;SUBDIR;BUILT" "OPTIONS")
  if(NOT TARGET ${target})
    # Unversioned: Debian's version files match only their own minor or major release.
    find_package(${package} CONFIG QUIET GLOBAL)
  endif()
  if(TARGET ${target})
    return()
  endif()

  message(STATUS "${package} is not installed: using ${arg_URL}")
  # A SOURCE_SUBDIR that does not exist unpacks the release without running its CMakeLists.txt.
  FetchContent_Declare(${package} URL ${arg_URL} URL_HASH SHA256=${arg_SHA256} SOURCE_SUBDIR unpack-only)
  FetchContent_MakeAvailable(${package})
  FetchContent_GetProperties(${package} SOURCE_DIR source BINARY_DIR binary)
  if(arg_HEADERS)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${source}/${arg_HEADERS})
    return()
  endif()

  set(BUILD_SHARED_LIBS OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # option() yields to the variables set here
  while(arg_OPTIONS)
    list(POP_FRONT arg_OPTIONS name value)
    set(${name} ${value})
  endwhile()
  add_subdirectory(${source}/${arg_SUBDIR} ${binary} EXCLUDE_FROM_ALL SYSTEM)
  if(arg_BUILT)
    add_library(${target} ALIAS ${arg_BUILT})
  elseif(NOT TARGET ${target})
    add_library(${target} ALIAS ${package})
  endif()
endfunction()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)

rowcall_require(simdjson simdjson::simdjson
  URL https://github.com/simdjson/simdjson/archive/refs/tags/v3.12.2.tar.gz
  SHA256 8ac7c97073d5079f54ad66d04381ec75e1169c2e20bfe9b6500bc81304da3faf)
rowcall_require(hwy hwy::hwy
  URL https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz
  SHA256 7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343
  OPTIONS HWY_ENABLE_TESTS OFF HWY_ENABLE_EXAMPLES OFF HWY_ENABLE_CONTRIB OFF HWY_ENABLE_INSTALL OFF BUILD_TESTING OFF)
rowcall_require(fmt fmt::fmt
  URL https://github.com/fmtlib/fmt/archive/refs/tags/11.1.4.tar.gz
  SHA256 ac366b7b4c2e9f0dde63a59b3feb5ee59b67974b14ee5dc9ea8ad78aa2c1ee1e
  OPTIONS FMT_INSTALL OFF)
rowcall_require(FastFloat FastFloat::fast_float HEADERS include
  URL https://github.com/fastfloat/fast_float/archive/refs/tags/v8.0.2.tar.gz
  SHA256 e14a33089712b681d74d94e2a11362643bd7d769ae8f7e7caefe955f57f7eacd)
rowcall_require(Boost Boost::headers HEADERS .
  URL https://archives.boost.io/release/1.86.0/source/boost_1_86_0.tar.bz2
  SHA256 1bed88e40401b2cb7a1f76d4bab499e352fa4d0c5f31c0dbae64e24d34d7513b)
find_package(ZLIB QUIET GLOBAL) # It installs no package file, so CMake's own module finds it.
rowcall_require(ZLIB ZLIB::ZLIB BUILT zlibstatic
  URL https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
  SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
  OPTIONS ZLIB_BUILD_EXAMPLES OFF SKIP_INSTALL_ALL ON)
rowcall_require(zstd zstd::libzstd_shared SUBDIR build/cmake BUILT libzstd_static
  URL https://github.com/facebook/zstd/releases/download/v1.5.7/zstd-1.5.7.tar.gz
  SHA256 eb33e51f49a15e023950cd7825ca74a4a2b43db8354825ac24fc1b7ee09e6fa3
  OPTIONS ZSTD_BUILD_STATIC ON ZSTD_BUILD_SHARED OFF ZSTD_BUILD_PROGRAMS OFF ZSTD_BUILD_TESTS OFF)

if(ROWCALL_CLI)
  rowcall_require(CLI11 CLI11::CLI11 HEADERS include
    URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
    SHA256 f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
endif()
if(ROWCALL_TESTS)
  rowcall_require(doctest doctest::doctest HEADERS .
    URL https://github.com/doctest/doctest/archive/refs/tags/v2.4.11.tar.gz
    SHA256 632ed2c05a7f53fa961381497bf8069093f0d6628c5f26286161fbd32a560186)
endif()
if(ROWCALL_BENCH)
  rowcall_require(benchmark benchmark::benchmark
    URL https://github.com/google/benchmark/archive/refs/tags/v1.9.1.tar.gz
    SHA256 32131c08ee31eeff2c8968d7e874f3cb648034377dfc32a4c377fa8796d84981
    OPTIONS BENCHMARK_ENABLE_TESTING OFF BENCHMARK_ENABLE_INSTALL OFF BENCHMARK_ENABLE_WERROR OFF)
endif()
