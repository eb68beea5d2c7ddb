# Builds against an installed rowcall.
cmake_minimum_required(VERSION 3.25)
project(meter_service LANGUAGES CXX)

find_package(rowcall 0.1 REQUIRED)
add_executable(meter_service main.cpp)
target_link_libraries(meter_service PRIVATE rowcall::rowcall)
