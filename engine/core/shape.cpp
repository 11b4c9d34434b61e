#include "engine/core/shape.hpp"

#include <functional>
#include <numeric>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {

std::vector<uint64_t> parse_shape(std::string_view text) {
  constexpr size_t most_dimensions = 64;  // as in NumPy
  std::string lower = lower_case(text);
  for (size_t at = 0; (at = lower.find("×", at)) != std::string::npos;) {
    lower.replace(at, std::string_view("×").size(), "x");
  }
  std::vector<uint64_t> shape;
  uint64_t product = 1;  // without the zeros, so that the outputs can be counted too
  for (const std::string_view extent : split(lower, 'x')) {
    try {
      shape.push_back(parse_count(extent));
    } catch (const InputError&) {
      shape.clear();
      break;
    }
    if (shape.back() > max_count / product || shape.size() > most_dimensions) {
      throw InputError(fmt::format("shape {} has more than {} elements or {} dimensions",
                                   quote(text), format_count(max_count), most_dimensions));
    }
    product *= std::max<uint64_t>(shape.back(), 1);
  }
  if (shape.empty()) {
    throw InputError(fmt::format("{} is not a shape; write such as 8192x768", quote(text)));
  }
  return shape;
}

std::string format_shape(const std::vector<uint64_t>& shape) {
  return join(shape, "x", [](uint64_t extent) { return std::to_string(extent); });
}

void set_shape(InputSpec& input, std::vector<uint64_t> shape) {
  input.n = std::reduce(shape.begin(), shape.end(), uint64_t{1}, std::multiplies());
  input.axis = shape.size() - 1;
  input.shape = std::move(shape);
}

void set_axis(InputSpec& input, std::string_view number) {
  const auto dimensions = std::max<int64_t>(std::ssize(input.shape), 1);
  const auto axis = whole_text_as<int64_t>(number);
  if (!axis || *axis < -dimensions || *axis >= dimensions) {
    throw InputError(
        input.shape.empty()
            ? fmt::format("a flat array has no axis {}; add --shape or --width", number)
            : fmt::format("shape {} has no axis {}; choose from {} to {}",
                          format_shape(input.shape), number, -dimensions, dimensions - 1));
  }
  input.axis = (*axis + dimensions) % dimensions;
}

std::optional<RandomSegments> parse_segments(std::string_view text) {
  const std::string lower = lower_case(text);
  if (lower.ends_with(".npy")) {
    return std::nullopt;
  }
  const std::vector<std::string_view> parts = split(lower, ':');
  if (parts.size() != 2 || (parts[0] != "uniform" && parts[0] != "pareto") ||
      parse_count(parts[1]) == 0) {
    throw InputError(fmt::format(
        "{} is not uniform:MEAN or pareto:MEAN, with a mean length from 1 up, nor a .npy file",
        quote(text)));
  }
  return RandomSegments{parts[0] == "pareto", parse_count(parts[1])};
}

std::string describe_elements(const InputSpec& input) {
  std::string text = input.shape.size() < 2 ? format_count(input.n) : format_shape(input.shape);
  append(text, " ", id_of(input.type));
  append(text, " along axis ", input.shape.size() < 2 ? "" : std::to_string(input.axis));
  append(text, " in segments ", input.segments);
  return text;
}

}  // namespace wf
