# One precompiled header for the library and the programs that look inside it. It hides a missing #include, so the
# usual build goes without.
include_guard()
target_precompile_headers(rowcall PRIVATE <algorithm> <array> <charconv> <chrono> <cmath> <condition_variable> <deque>
  <filesystem> <fstream> <functional> <map> <memory> <mutex> <optional> <random> <ranges> <set> <span> <sstream> <string>
  <thread> <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)

function(rowcall_share_precompiled_header)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM rowcall)
    # It serves only code that is as position-independent as the library's.
    target_compile_options(${target} PRIVATE -fPIC)
  endforeach()
endfunction()
if(ROWCALL_CLI)
  rowcall_share_precompiled_header(rowcall_cli)
endif()
if(ROWCALL_TESTS)
  rowcall_share_precompiled_header(rowcall_reference rowcall_tests)
endif()
