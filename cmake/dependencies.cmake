# What rowcall is built with.
include(cmake/require.cmake)
set(required_packages "")

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)

rowcall_require(simdjson simdjson::simdjson
  DEBIAN libsimdjson-dev CONDA simdjson LINK simdjson
  URL https://github.com/simdjson/simdjson/archive/refs/tags/v3.12.2.tar.gz
  SHA256 8ac7c97073d5079f54ad66d04381ec75e1169c2e20bfe9b6500bc81304da3faf)
rowcall_require(hwy hwy::hwy
  DEBIAN libhwy-dev CONDA libhwy LINK hwy
  URL https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz
  SHA256 7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343
  OPTIONS HWY_ENABLE_TESTS OFF HWY_ENABLE_EXAMPLES OFF HWY_ENABLE_CONTRIB OFF HWY_ENABLE_INSTALL OFF BUILD_TESTING OFF)
rowcall_require(fmt fmt::fmt
  DEBIAN libfmt-dev CONDA fmt LINK fmt
  URL https://github.com/fmtlib/fmt/archive/refs/tags/11.1.4.tar.gz
  SHA256 ac366b7b4c2e9f0dde63a59b3feb5ee59b67974b14ee5dc9ea8ad78aa2c1ee1e
  OPTIONS FMT_INSTALL OFF)
rowcall_require(FastFloat FastFloat::fast_float HEADERS include
  DEBIAN libfast-float-dev CONDA fast_float
  URL https://github.com/fastfloat/fast_float/archive/refs/tags/v8.0.2.tar.gz
  SHA256 e14a33089712b681d74d94e2a11362643bd7d769ae8f7e7caefe955f57f7eacd)
rowcall_require(Boost Boost::headers HEADERS .
  DEBIAN libboost-dev CONDA libboost-devel
  URL https://archives.boost.io/release/1.86.0/source/boost_1_86_0.tar.bz2
  SHA256 1bed88e40401b2cb7a1f76d4bab499e352fa4d0c5f31c0dbae64e24d34d7513b)
find_package(ZLIB QUIET) # It installs no package file, so CMake's own module finds it.
rowcall_require(ZLIB ZLIB::ZLIB BUILT zlibstatic
  DEBIAN zlib1g-dev CONDA zlib LINK z
  URL https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
  SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
  OPTIONS ZLIB_BUILD_EXAMPLES OFF SKIP_INSTALL_ALL ON)
rowcall_require(zstd zstd::libzstd_shared SUBDIR build/cmake BUILT libzstd_static
  DEBIAN libzstd-dev CONDA zstd LINK zstd
  URL https://github.com/facebook/zstd/releases/download/v1.5.7/zstd-1.5.7.tar.gz
  SHA256 eb33e51f49a15e023950cd7825ca74a4a2b43db8354825ac24fc1b7ee09e6fa3
  OPTIONS ZSTD_BUILD_STATIC ON ZSTD_BUILD_SHARED OFF ZSTD_BUILD_PROGRAMS OFF ZSTD_BUILD_TESTS OFF)
rowcall_require(pugixml pugixml::pugixml BUILT pugixml-static
  DEBIAN libpugixml-dev CONDA pugixml LINK pugixml
  URL https://github.com/zeux/pugixml/releases/download/v1.15/pugixml-1.15.tar.gz
  SHA256 655ade57fa703fb421c2eb9a0113b5064bddb145d415dd1f88c79353d90d511a
  OPTIONS PUGIXML_INSTALL OFF)

if(ROWCALL_CLI)
  rowcall_require(CLI11 CLI11::CLI11 HEADERS include
    DEBIAN libcli11-dev CONDA cli11
    URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
    SHA256 f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
endif()
if(ROWCALL_TESTS)
  rowcall_require(doctest doctest::doctest HEADERS .
    DEBIAN doctest-dev CONDA doctest
    URL https://github.com/doctest/doctest/archive/refs/tags/v2.4.11.tar.gz
    SHA256 632ed2c05a7f53fa961381497bf8069093f0d6628c5f26286161fbd32a560186)
endif()
if(ROWCALL_BENCH)
  rowcall_require(benchmark benchmark::benchmark
    DEBIAN libbenchmark-dev CONDA benchmark
    URL https://github.com/google/benchmark/archive/refs/tags/v1.9.1.tar.gz
    SHA256 32131c08ee31eeff2c8968d7e874f3cb648034377dfc32a4c377fa8796d84981
    OPTIONS BENCHMARK_ENABLE_TESTING OFF BENCHMARK_ENABLE_INSTALL OFF BENCHMARK_ENABLE_WERROR OFF)
endif()
rowcall_stop_if_missing()
