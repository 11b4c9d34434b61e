#include "engine/core/imported.hpp"

#include <algorithm>

#include "engine/core/catalogue.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

// The coordinates travel in Case::source, each part after this character, which printable text
// lacks. Warpfold's own uniform input has no source, so the two kinds of case never meet.
constexpr char mark = '\x1f';

std::optional<uint64_t> count_in(const std::string& value) {
  const auto count = whole_text_as<uint64_t>(value);
  return count && *count <= max_count && std::to_string(*count) == value ? count : std::nullopt;
}

bool names_elements(std::string_view axis) {
  // CUB adds a note in braces: "Elements{io}".
  std::string name = lower_case(axis.substr(0, axis.find('{')));
  std::erase_if(name, [](char c) { return c == '_' || c == ' '; });
  constexpr std::array names = {"elements", "numelements", "nelements", "elementcount",
                                "items",    "numitems",    "nitems",    "numvalues"};
  return std::ranges::find(names, name) != names.end();
}

bool names_size(std::string_view axis) {
  const std::string name = lower_case(axis);
  return name == "n" || name == "size" || name == "length" || name == argument_axis(1);
}

}  // namespace

std::string_view title_of(Tool tool) {
  return tool == Tool::nvbench ? "NVBench" : "Google Benchmark";
}

Case imported_case(std::string_view name, std::span<const Coordinate> coordinates,
                   uint64_t device) {
  Case point;
  point.kernel = printable(name);
  if (find_kernel(point.kernel) != nullptr) {
    point.kernel += " (imported)";  // or it would get that kernel's title and lesson
  }
  point.seed = device;
  point.source = std::string(1, mark);
  const std::string sized = size_axis(coordinates);
  for (const auto& [axis, value] : coordinates) {
    point.source += printable(axis) + mark + printable(value) + mark;
    if (!sized.empty() && axis == sized) {
      point.n = count_in(value).value_or(0);
    }
  }
  return point;
}

bool is_imported(const Case& point) {
  return point.pattern == Pattern::uniform && point.source.starts_with(mark);
}

std::vector<Coordinate> coordinates_of(const Case& point) {
  std::vector<Coordinate> coordinates;
  std::string_view rest = is_imported(point) ? std::string_view(point.source).substr(1) : "";
  const auto take = [&] {
    const std::string_view part = rest.substr(0, rest.find(mark));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    return std::string(part);
  };
  while (!rest.empty()) {
    coordinates.push_back({take(), take()});
  }
  return coordinates;
}

uint64_t device_of(const Case& point) {
  return is_imported(point) ? point.seed : 0;
}

std::string size_axis(std::span<const Coordinate> coordinates) {
  std::vector<std::string> counts;
  for (const auto& [axis, value] : coordinates) {
    if (count_in(value) && axis != "threads") {
      counts.push_back(axis);
    }
  }
  if (std::ranges::count_if(counts, names_elements) == 1) {
    return *std::ranges::find_if(counts, names_elements);
  }
  return counts.size() == 1 && names_size(counts[0]) ? counts[0] : "";
}

std::string argument_axis(size_t number) {
  return "arg" + std::to_string(number);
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
