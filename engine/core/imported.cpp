#include "engine/core/imported.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/catalogue.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

std::optional<uint64_t> count_in(const std::string& value) {
  const auto count = whole_text_as<uint64_t>(value);
  return count && *count <= max_count && std::to_string(*count) == value ? count : std::nullopt;
}

/// "Num Elements" and CUB's "Num_Elements{io}" both give "numelements".
std::string letters_of(std::string_view axis) {
  std::string name = lower_case(axis.substr(0, axis.find('{')));
  std::erase_if(name,
                [](char c) { return std::string_view("_ -.#()[]").find(c) != std::string::npos; });
  return name;
}

/// Whether the name is one of `stems`, perhaps after one of `starts`.
bool is_compound(std::string_view name, std::initializer_list<std::string_view> starts,
                 std::initializer_list<std::string_view> stems) {
  return std::ranges::any_of(stems, [&](std::string_view stem) {
    return name.ends_with(stem) &&
           std::ranges::count(starts, name.substr(0, name.size() - stem.size())) > 0;
  });
}

bool names_elements(std::string_view axis) {
  const std::string name = letters_of(axis);
  return is_compound(name, {"", "n", "num", "numberof", "noof", "total", "size", "input"},
                     {"elements", "elems", "items", "elementcount", "itemcount"}) ||
         name == "numvalues" || name == "numel";
}

}  // namespace

bool names_size(std::string_view axis, bool surely) {
  const std::string name = letters_of(axis);
  return names_elements(axis) ||
         is_compound(name, {"input", "array", "vector", "vec", "problem", "data"},
                     {"size", "length", "len", "sizen"}) ||
         (!surely && (is_compound(name, {""}, {"n", "size", "sizen", "length", "len"}) ||
                      name == argument_axis(1)));
}

bool names_launch_setting(std::string_view axis) {
  const std::string name = letters_of(axis);
  return std::ranges::any_of(
      std::array{"thread", "block", "grid", "warp", "seed", "unroll"},
      [&](const char* word) { return name.find(word) != std::string::npos; });
}

Case imported_case(std::string_view name, ImportedAxes axes) {
  Case point;
  point.kernel = printable(name);
  if (find_kernel(point.kernel) != nullptr) {
    point.kernel += " (imported)";  // or it would get that kernel's title and lesson
  }
  const std::string sized = size_axis_name(axes.coordinates);
  for (auto& [axis, value] : axes.coordinates) {
    if (!sized.empty() && axis == sized) {
      point.n = count_in(value).value_or(0);
    }
    axis = printable(axis);
    value = printable(value);
  }
  point.imported = SharedOptional(std::move(axes));
  return point;
}

std::vector<Coordinate> coordinates_of(const Case& point) {
  ImportedAxes axes = point.imported ? *point.imported : ImportedAxes();
  if (!axes.device_name.empty()) {
    axes.coordinates.push_back({"Device", axes.device_name});
  }
  return std::move(axes.coordinates);
}

std::string size_axis_name(std::span<const Coordinate> coordinates) {
  std::vector<std::string> counts;
  for (const auto& [axis, value] : coordinates) {
    if (count_in(value) && !names_launch_setting(axis)) {
      counts.push_back(axis);
    }
  }
  if (std::ranges::count_if(counts, names_elements) == 1) {
    return *std::ranges::find_if(counts, names_elements);
  }
  const auto is_size = [&](const std::string& axis) { return names_size(axis, counts.size() > 1); };
  return std::ranges::count_if(counts, is_size) == 1 ? *std::ranges::find_if(counts, is_size) : "";
}

std::string argument_axis(size_t number) {
  return "arg" + std::to_string(number);
}

std::optional<double> number_in(std::string_view value) {
  const auto number = whole_text_as<double>(value);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string short_value(const std::string& value) {
  constexpr uint64_t long_from = 10'000;
  const auto count = count_in(value);
  return count && *count >= long_from ? format_count(*count) : value;
}

std::string describe(std::span<const Coordinate> coordinates) {
  return join(coordinates, ", ",
              [](const Coordinate& c) { return c.axis + "=" + short_value(c.value); });
}

std::optional<double> if_real(std::optional<double> figure) {
  // Within these bounds, no product or ratio of a few figures overflows.
  return figure && *figure >= 1e-30 && *figure <= 1e30 ? figure : std::nullopt;
}

std::optional<double> if_finite(std::optional<double> figure) {
  return figure == 0.0 ? figure : if_real(figure);
}

}  // namespace wf
