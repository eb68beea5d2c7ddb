# The programs that `python -m bench` runs.
add_executable(rowcall_bench bench/native/suite.cpp bench/native/allocations.cpp)
target_link_libraries(rowcall_bench PRIVATE rowcall rowcall_internals benchmark::benchmark)

add_executable(rowcall_read_once bench/native/read_once.cpp)
target_link_libraries(rowcall_read_once PRIVATE rowcall rowcall_internals)

file(CONFIGURE OUTPUT compiler.json CONTENT
  [[{"path": "${CMAKE_CXX_COMPILER}", "id": "${CMAKE_CXX_COMPILER_ID}", "version": "${CMAKE_CXX_COMPILER_VERSION}"}]])
