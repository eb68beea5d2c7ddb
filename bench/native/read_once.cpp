// Reads one input once, for callgrind to count the instructions.
#include <iostream>

#include "input.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: rowcall_read_once FOLDER\n";
    return 2;
  }
  bench::Input{argv[1]}.read();
}
