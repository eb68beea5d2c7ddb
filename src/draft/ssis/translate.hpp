// SSIS expressions in rowcall's language.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include <rowcall/draft/draft.hpp>

#include "draft/names.hpp"
#include "draft/ssis/package.hpp"
#include "draft/ssis/row.hpp"
#include "draft/ssis/term.hpp"

namespace rowcall::detail::ssis {

class Translator {
 public:
  Translator(const Package& package, Draft& draft) : package_(package), draft_(draft) {}

  /// Gives the value of the column or output called `target`, as the type `as` if there is one. Marks the columns that
  /// it reads, and adds a param for each variable. Throws `Untranslatable`, and then has changed nothing.
  Term translate(std::string_view source, std::string_view target, const DataType* as, const Conversion& conversion,
                 Row& row);

 private:
  class Attempt;

  const Package& package_;
  Draft& draft_;
  UniqueNames param_names_;
  std::map<std::string, std::string> params_;  // By variable.
};

}  // namespace rowcall::detail::ssis
