#include <iostream>

#include <rowcall/core.hpp>

int main() { std::cout << rowcall::to_string(rowcall::Date{365}) << '\n'; }
