#include "engine/compiler/user_operator.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <regex>
#include <sstream>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// The last struct that starts a line: those that it uses stand before it, or are indented in it.
std::string operator_struct(const UserOperator& user) {
  static const std::regex declaration(R"(^(template ?<.{1,99}> *)?(struct|class) +(\w{1,99}))");
  std::string name;
  std::istringstream lines(user.source);
  for (std::string line; std::getline(lines, line);) {
    if (std::smatch found; std::regex_search(line, found, declaration)) {
      name = found.str(3);
    }
  }
  if (name.empty()) {
    throw CompileError(fmt::format(
        "{} has no struct at the start of a line; an operator is a struct with Element, Value, "
        "identity(), load() and combine()",
        quote(user.path)));
  }
  return name;
}

}  // namespace

void include_operator(const Case& point, CompileRequest& request) {
  if (info_of(point.op).basic) {
    return;
  }
  request.prelude = "warpfold/statistics.cuh";
  if (const auto& user = point.user_operator) {
    // Messages name the user's file, if that name can be written in a #line.
    std::string shown = std::filesystem::path(user->path).filename();
    std::erase_if(shown, [](char c) { return c == '"' || c == '\\' || c == '\n'; });
    request.prelude = "operator_of_user.cuh";
    request.headers = {
        {request.prelude,
         fmt::format("#include <warpfold/statistics.cuh>\n#line 1 \"{}\"\n{}\n"
                     "#define WARPFOLD_OPERATOR {}\n#include \"common/user_operator.cuh\"\n",
                     shown, user->source, operator_struct(*user))}};
  }
}

Case with_operator_sizes(Case point) {
  if (!point.user_operator) {
    return point;
  }
  const std::string name = operator_name(point);
  CompileRequest request{
      .file_name = "operator.cu",
      .source = "\n",
      .entries = {fmt::format("operator_sizes<sizeof({0}::Value), sizeof({0}::Result), "
                              "kind_of_number<{0}::Result>>",
                              name),
                  fmt::format("reference_parts<{}>", name),
                  fmt::format("reference_outputs<{}>", name)},
      .kind = CodeKind::ptx};
  include_operator(point, request);

  static const std::regex numbers(R"(ILj(\d+)ELj(\d)ELj(\d)E)");
  const std::string symbol = compile(request).symbols.at(0);
  std::smatch found;
  if (!std::regex_search(symbol, found, numbers)) {
    throw CompileError("the operator's sizes are not in the compiler's symbol " + symbol);
  }
  const NumberKind kind =
      std::array{NumberKind::unsigned_integer, NumberKind::signed_integer, NumberKind::ieee_float}
          .at(std::stoul(found.str(3)));
  UserOperator sized = *point.user_operator;
  sized.value_bytes = std::stoul(found.str(1));
  sized.result = std::ranges::find_if(EnumTable<Scalar>::rows, [&](const ScalarInfo& row) {
                   return row.kind == kind && row.bytes == std::stoul(found.str(2));
                 })->value;
  point.user_operator = SharedOptional(std::move(sized));
  return point;
}

Launchable reference_launchable(const Case& point) {
  const std::string name = operator_name(point);
  Launchable launchable{.request = {"operator.cu",
                                    "\n",
                                    {fmt::format("reference_parts<{}>", name),
                                     fmt::format("reference_outputs<{}>", name)}}};
  include_operator(point, launchable.request);
  launchable.plan = [point, entries = launchable.request.entries](uint64_t, uint64_t) {
    LaunchPlan plan;
    const uint64_t outputs = point.outputs();
    if (outputs == 0) {
      return plan;
    }
    const auto [outer, rows, cols] = point.extents();
    const uint64_t parts = 1 + static_cast<uint64_t>(std::sqrt(point.n / outputs)) / 2;
    const Pointer partials = reserve_scratch(plan, outputs * parts * accumulator_bytes(point));
    const Argument offsets =
        point.segments.empty() ? Argument(uint64_t{0}) : Pointer{Buffer::offsets};
    const auto blocks = [&](uint64_t threads) { return (threads + point.block - 1) / point.block; };
    plan.launches = {{entries[0],
                      blocks(outputs * parts),
                      point.block,
                      0,
                      false,
                      {Pointer{Buffer::input}, offsets, partials, outputs, rows, cols, parts}},
                     {entries[1],
                      blocks(outputs),
                      point.block,
                      0,
                      false,
                      {partials, offsets, Pointer{Buffer::result}, outputs, rows, parts}}};
    return plan;
  };
  return launchable;
}

}  // namespace wf
