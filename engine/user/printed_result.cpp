#include "engine/user/printed_result.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {
namespace {

/// Whether every use of the array is an element that is neither assigned nor pointed at.
bool only_reads(Tokens body, Token array) {
  for (size_t at = 1; at + 1 < body.size(); ++at) {
    if (body[at] != array) {
      continue;
    }
    const size_t close = body[at + 1] == "[" ? closing(body, at + 1) : body.size();
    if (close + 2 >= body.size() || body[at - 1] == "&" || body[close + 1] == "=" ||
        (body[close + 2] == "=" && body[close + 1] != ";")) {
      return false;
    }
  }
  return has(body, array);
}

/// The kernel and the device functions that only it names. Empty if it names a variable in which it
/// could leave a result.
std::vector<const Declaration*> own_functions(const Outline& outline, const Declaration& kernel) {
  std::vector<const Declaration*> functions = {&kernel};
  const auto& all = outline.declarations();
  for (const Declaration& each : all) {
    const auto is_named_by = [&](const Declaration& other) {
      return &other != &each &&
             std::ranges::find_first_of(other.body(), each.names) != other.tokens.end();
    };
    if (!is_named_by(kernel) ||
        !(has(each.head(), "__device__") || has(each.head(), "__managed__"))) {
      continue;
    }
    if (!each.is_function) {
      return {};
    }
    if (each.has_body && std::ranges::count_if(all, is_named_by) == 1) {
      functions.push_back(&each);
    }
  }
  return functions;
}

}  // namespace

bool add_up_printed(const Outline& outline, const Declaration& kernel, std::vector<Edit>& edits) {
  std::vector<Parameter> arrays;
  for (const Tokens each : kernel.parameters) {
    if (Parameter parameter = parse_parameter(spelled(each)); parameter.is_pointer) {
      arrays.push_back(std::move(parameter));
    }
  }
  constexpr std::array has_atomic_add = {Type::i32, Type::u32, Type::f32, Type::f64};
  if (arrays.size() != 1 || std::ranges::count(has_atomic_add, arrays[0].type) == 0 ||
      !has_any(kernel.names.back(), {"reduc", "sum"}) ||
      !only_reads(kernel.body(), arrays[0].name)) {
    return false;
  }
  const Declaration* printer = nullptr;
  ptrdiff_t calls = 0;
  for (const Declaration* each : own_functions(outline, kernel)) {
    calls += std::ranges::count(each->tokens, "printf");
    printer = has(each->tokens, "printf") ? each : printer;
  }
  if (calls != 1 || printer == nullptr) {
    return false;
  }
  const Tokens call(std::ranges::find(printer->tokens, "printf"), printer->tokens.end());
  const size_t close = closing(call, 1);
  const auto arguments = split_list(call.subspan(2, std::max<size_t>(close, 2) - 2));
  if (close == call.size() || arguments.size() < 2 || arguments.back().empty() ||
      has(arguments.back(), arrays[0].name)) {
    return false;
  }
  const bool is_qualified = call.begin()[-1] == "::" && call.begin()[-2] == "std";
  const std::string variable = fmt::format("{}{}", printed_by, kernel.names.back());
  edits.push_back({printer->tokens.first(1),
                   fmt::format("__device__ {} {}; {}", info_of(*arrays[0].type).cuda_name, variable,
                               printer->tokens[0])});
  edits.push_back({Tokens(call.begin() - (is_qualified ? 2 : 0), arguments.back().begin()),
                   "atomicAdd(&" + variable + ", "});
  return true;
}

}  // namespace wf::user
