// The part of rowcall that needs nothing linked: the three framers and the value decoders.
#pragma once

#include <rowcall/frame/delimited.hpp>
#include <rowcall/frame/fixed.hpp>
#include <rowcall/frame/joined.hpp>
#include <rowcall/frame/keyvalue.hpp>
#include <rowcall/frame/lines.hpp>
#include <rowcall/types.hpp>
#include <rowcall/values/boolean.hpp>
#include <rowcall/values/format.hpp>
#include <rowcall/values/number.hpp>
#include <rowcall/values/temporal.hpp>
