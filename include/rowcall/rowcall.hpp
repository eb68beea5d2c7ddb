// rowcall reads fixed-width, delimited and key=value files by a layout, and proves them complete.
//
//     const auto layout = rowcall::Layout::from_file("payments.json");
//     rowcall::Parser parser{layout};
//     parser.on("entry", {"payee", "amount"}, [](std::string_view payee, std::optional<rowcall::Decimal> amount) {});
//     parser.on_reject([](const rowcall::Reject& reject) {});
//     const rowcall::Report report = parser.parse_file("pay.txt");
//
// Bad data is a value in the report, and records are provisional until it says `ok`. A bad layout, an I/O error or
// misuse throws. There is one thread unless `Options` asks for more, and no global state, signal handler or printing.
#pragma once

#include <rowcall/errors.hpp>         // Error, LayoutError, IoError, UsageError
#include <rowcall/file_selector.hpp>  // FileSelector, FileFacts
#include <rowcall/layout.hpp>         // Layout, LayoutSpec, Field
#include <rowcall/limits.hpp>         // max_fields, and the other limits
#include <rowcall/options.hpp>        // Options
#include <rowcall/parser.hpp>         // Parser, Flow, Member
#include <rowcall/reader.hpp>         // Reader: the engine itself, pulled a block at a time
#include <rowcall/record.hpp>         // Record, Columns
#include <rowcall/report.hpp>         // Report, Problem, Reject
#include <rowcall/types.hpp>          // Decimal, Date, Time, DateTime
#include <rowcall/values/format.hpp>  // to_string of each of those
