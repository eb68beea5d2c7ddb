// The library's symbols are hidden, so that its code inlines and calls directly.
#pragma once

/// Marks what a program may use across a shared library's edge: what is declared here and defined in the library, and
/// the exceptions, whose types must be the same on both sides.
#define ROWCALL_API __attribute__((visibility("default")))
