// What a sweep takes from the files that it names.
#include <algorithm>
#include <regex>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
#include "engine/formats/npy.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

void take_type(Sweep& sweep, const std::string& path, Type type) {
  if (!sweep.types.empty() && sweep.types != std::vector{type}) {
    throw InputError(
        fmt::format("{} holds {}; leave --type out, or give that type", quote(path), id_of(type)));
  }
  sweep.types = {type};
}

void take_input(Sweep& sweep) {
  const NpyFile file(sweep.source, sweep.types);
  take_type(sweep, sweep.source, file.type());
  if (!sweep.axes.empty() && sweep.shapes.empty() && sweep.widths.empty() &&
      sweep.segments.empty()) {
    if (!sweep.sizes.empty() && sweep.sizes != std::vector{file.size()}) {
      throw InputError("with --axis the array keeps its shape, so leave --sizes out");
    }
    sweep.shapes = {format_shape(file.shape().empty() ? std::vector<uint64_t>{1} : file.shape())};
  }
  if (sweep.sizes.empty() || file.size() == 0) {
    sweep.sizes = {file.size()};
  }
}

/// How many numbers the user gave as the first input; empty for a pattern.
std::optional<uint64_t> given_length(const Sweep& sweep) {
  if (sweep.patterns == std::vector{Pattern::values}) {
    return split(sweep.source, ',').size();
  }
  return sweep.patterns == std::vector{Pattern::file} ? std::optional(NpyFile(sweep.source).size())
                                                      : std::nullopt;
}

void take_second_input(Sweep& sweep) {
  uint64_t length = 0;
  if (sweep.inputs2.empty()) {
    for (const Type type : sweep.types.empty() ? std::vector{Type::f32} : sweep.types) {
      length = parse_values(sweep.values2[0], type).size();
    }
  } else {
    const NpyFile file(sweep.inputs2[0], sweep.types);
    take_type(sweep, sweep.inputs2[0], file.type());
    length = file.size();
  }
  // Numbers are repeated to fill a size that was asked for.
  const auto first = given_length(sweep);
  const bool sized = !sweep.shapes.empty() || (!sweep.sizes.empty() && first != sweep.sizes[0]);
  if (first && *first != length && (!sized || length == 0 || !sweep.inputs2.empty())) {
    throw InputError(fmt::format("the first input has {}, and the second has {}",
                                 counted(*first, "element"), length));
  }
  if (!first && sweep.sizes.empty()) {
    sweep.sizes = {length};
  }
}

void take_offsets(Sweep& sweep) {
  const auto n = sweep.sizes.empty() ? given_length(sweep) : std::ranges::min(sweep.sizes);
  const std::vector<int64_t> offsets = read_offsets(sweep.segments[0], n.value_or(max_count));
  sweep.segments_in_file = offsets.size() - 1;
  if (!n) {
    sweep.sizes = {static_cast<uint64_t>(offsets.back())};
  }
}

void take_operator(Sweep& sweep) {
  const std::string& path = sweep.operators[0];
  if (!sweep.user_operator || sweep.user_operator->path != path) {
    sweep.user_operator = SharedOptional(UserOperator{path, read_text_file(path)});
  }
  const std::string& source = sweep.user_operator->source;
  if (source.size() > max_operator_bytes) {
    throw InputError(fmt::format("{} is longer than the {} bytes allowed for an operator",
                                 quote(path), max_operator_bytes));
  }
  // An operator that is written for one type needs no --type.
  static const std::regex alias(R"(using\s{1,9}Element\s{0,9}=\s{0,9}(?:std::)?([\w ]{1,30});)");
  std::smatch found;
  const std::string name =
      std::regex_search(source, found, alias) ? std::string(trim(found.str(1))) : "";
  for (const TypeInfo& row : EnumTable<Type>::rows) {
    if (sweep.types.empty() && (name == row.lesson_name || name == row.cuda_name ||
                                (name == "int32_t" && row.value == Type::i32))) {
      sweep.types = {row.value};
    }
  }
}

}  // namespace

void resolve_input_file(Sweep& sweep) {
  if (sweep.patterns == std::vector{Pattern::file}) {
    take_input(sweep);
  }
  if (!sweep.operators.empty()) {
    take_operator(sweep);
  }
  if (!sweep.values2.empty() || !sweep.inputs2.empty()) {
    take_second_input(sweep);
  }
  if (!sweep.segments.empty() && !parse_segments(sweep.segments[0])) {
    take_offsets(sweep);
  }
}

}  // namespace wf
