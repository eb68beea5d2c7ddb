cmake_minimum_required(VERSION 3.22)
project(rowcall VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Threads REQUIRED)
find_package(simdjson REQUIRED)
find_package(hwy REQUIRED)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)

add_library(rowcall_core INTERFACE)
add_library(rowcall::core ALIAS rowcall_core)
target_include_directories(rowcall_core INTERFACE include)
target_compile_features(rowcall_core INTERFACE cxx_std_20)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/cli/")
add_library(rowcall ${sources})
add_library(rowcall::rowcall ALIAS rowcall)
target_include_directories(rowcall PRIVATE src)
target_compile_options(rowcall PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror)
target_link_libraries(rowcall PUBLIC rowcall::core
  PRIVATE simdjson::simdjson hwy::hwy fmt::fmt FastFloat::fast_float Threads::Threads)
