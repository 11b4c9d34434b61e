#include "engine/user/parameters.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/device_code.hpp"
#include "engine/user/source_file.hpp"

namespace wf::user {

UserKernel with_parameter(const UserKernel& kernel, const std::string& name,
                          const std::string& value) {
  const std::string text = with_headers(kernel);
  const Lexed lexed = lex(text);
  const auto in_directive = [&](auto holds) {
    return std::ranges::any_of(lexed.directives,
                               [&](Tokens each) { return has(each, name) && holds(each); });
  };
  if (!has(lexed.code, name) && !in_directive([](Tokens) { return true; })) {
    throw InputError(fmt::format("{} has no macro, constant or parameter {}",
                                 quote(kernel.file_name), quote(name)));
  }
  const SourceFile file(kernel);
  const auto constant = file.constants().all().find(name);
  const bool is_constant = constant != file.constants().all().end() && !constant->second.empty();
  const bool yields_to_define =
      in_directive([](Tokens each) { return each[0] == "ifndef" || has(each, "defined"); });
  if (is_constant && !yields_to_define) {
    return file.with_constant(name, value);
  }
  const bool is_argument =
      !is_constant && std::ranges::any_of(file.outline().kernels(), [&](const Declaration* each) {
        const auto names = [&](Tokens parameter) { return declared_name(parameter) == name; };
        return std::ranges::any_of(each->template_parameters, names) ||
               std::ranges::any_of(each->parameters, names);
      });
  UserKernel changed = kernel;
  (is_argument ? changed.arguments : changed.defines).push_back(name + '=' + value);
  return changed;
}

}  // namespace wf::user
