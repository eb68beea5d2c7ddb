cmake_minimum_required(VERSION 3.25)
project(rowcall VERSION 0.1.0 LANGUAGES CXX)

option(ROWCALL_CLI "Build the rowcall command" ${PROJECT_IS_TOP_LEVEL})
option(ROWCALL_PYTHON "Build the Python module" OFF)
option(ROWCALL_TESTS "Build the C++ tests and examples" OFF)
option(ROWCALL_BENCH "Build the C++ benchmarks" OFF)
option(ROWCALL_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Hidden symbols let position-independent code inline and call directly.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

include(cmake/dependencies.cmake)

# After the dependencies, so that those built from source keep their own warnings.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${ROWCALL_WERROR}>:-Werror>)

add_library(rowcall_core INTERFACE)
add_library(rowcall::core ALIAS rowcall_core)
target_include_directories(rowcall_core INTERFACE include)
target_compile_features(rowcall_core INTERFACE cxx_std_20)

# What src/ is compiled with, for the library and for the targets that look inside it.
add_library(rowcall_internals INTERFACE)
target_include_directories(rowcall_internals INTERFACE src)
target_compile_definitions(rowcall_internals INTERFACE ROWCALL_VERSION="${PROJECT_VERSION}")
target_link_libraries(rowcall_internals INTERFACE
  simdjson::simdjson hwy::hwy fmt::fmt FastFloat::fast_float Boost::headers Iconv::Iconv Threads::Threads
  ZLIB::ZLIB zstd::libzstd_shared)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "^src/(cli|os/command)/")
# Packing a frame's members into vectors costs more than storing them one by one.
set_source_files_properties(src/scan/framers.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
include(cmake/catalog.cmake)
add_library(rowcall STATIC ${library_sources})
add_library(rowcall::rowcall ALIAS rowcall)
target_link_libraries(rowcall PUBLIC rowcall::core PRIVATE rowcall_internals)

if(ROWCALL_CLI)
  file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp src/os/command/*.cpp)
  add_executable(rowcall_cli ${cli_sources})
  set_target_properties(rowcall_cli PROPERTIES OUTPUT_NAME rowcall)
  target_link_libraries(rowcall_cli PRIVATE rowcall::rowcall rowcall_internals CLI11::CLI11)
  # A wheel carries the command among its scripts; otherwise the empty destination means bin/.
  install(TARGETS rowcall_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()

if(ROWCALL_PYTHON)
  include(cmake/python.cmake)
endif()
if(ROWCALL_TESTS)
  include(cmake/tests.cmake)
endif()
if(ROWCALL_BENCH)
  include(cmake/bench.cmake)
endif()
if(ROWCALL_INSTRUMENT)
  include(cmake/instrumented.cmake)
endif()
