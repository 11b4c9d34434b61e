// The title, captions and legend of a chart of other tools' points.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "engine/plot/imported.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

std::string hardware_of(const ChartData& data) {
  std::set<std::string> seen = {""};
  const std::string names = join(data.points, " and ", [&](const Source& source) {
    const std::string name = hardware_name(*source.run, source.measurement->point);
    return seen.insert(name).second ? name : "";
  });
  return seen.size() > 3 ? counted(seen.size() - 1, "GPU") : names;
}

/// Whether all of the other tools' points have the axis, with one value.
bool is_shared(const ChartData& data, const Axis& axis) {
  return !data.axes.varies(axis) && std::ranges::all_of(data.points, [&](const Source& source) {
    return !source.measurement->imported || axis.applies(source.measurement->point);
  });
}

constexpr std::string_view separators = "_/.:";

bool parts_words(std::string_view name, size_t place) {
  return place >= name.size() || name[place] == '<' ||
         separators.find(name[place]) != std::string_view::npos;
}

/// Every run of whole words before any template arguments, the longest first.
std::vector<std::string_view> runs_of_words(std::string_view name) {
  constexpr size_t telling = 5;  // "BM" says nothing
  constexpr size_t longest = 100;
  const size_t length = std::min({name.size(), name.find('<'), longest});
  std::vector<std::string_view> runs;
  for (size_t first = 0; first < length; ++first) {
    for (size_t end = first + telling; end <= length; ++end) {
      if ((first == 0 || parts_words(name, first - 1)) && !parts_words(name, first) &&
          !parts_words(name, end - 1) && parts_words(name, end)) {
        runs.push_back(name.substr(first, end - first));
      }
    }
  }
  std::ranges::stable_sort(runs, std::greater(), &std::string_view::size);
  return runs;
}

}  // namespace

std::string without_stem(const std::string& name, std::string_view stem) {
  const size_t first = stem.empty() ? std::string::npos : name.find(stem);
  if (first == std::string::npos || (first > 0 && !parts_words(name, first - 1)) ||
      !parts_words(name, first + stem.size())) {
    return name;
  }
  std::string rest = name.substr(0, first > 0 ? first - 1 : 0) + name.substr(first + stem.size());
  return rest.erase(0, rest.find_first_not_of(separators));
}

std::string shared_stem(const AxisValues& axes) {
  const std::vector<std::string>& names = axes.values(kernel_axis());
  if (axes.has_native() || names.size() < 2) {
    return {};
  }
  for (const std::string_view stem : runs_of_words(names.front())) {
    std::set<std::string> rests = {""};
    if (std::ranges::all_of(names, [&](const std::string& name) {
          const std::string rest = without_stem(name, stem);
          return rest != name && rests.insert(rest).second;
        })) {
      return std::string(stem);
    }
  }
  return {};
}

std::string imported_variant(const ChartData& data, const Case& point) {
  const ChartRequest& request = data.request;
  const std::vector<Coordinate> coordinates = coordinates_of(point);
  const std::string x = request.x->imported ? request.x->id : size_axis_name(coordinates);
  return join(coordinates, " · ", [&](const Coordinate& coordinate) {
    const Axis axis = imported_axis(coordinate.axis);
    const bool told = axis.id == x || (request.scattered && axis != device_axis());
    return told || is_shared(data, axis) ? "" : axis_phrase(axis, point);
  });
}

std::string imported_title(const ChartData& data) {
  const std::vector<std::string>& names = data.axes.values(kernel_axis());
  std::string what = names.size() == 1 ? names.front() : counted(names.size(), "benchmark");
  if (!data.stem.empty()) {
    what = data.stem;
  }
  const Metric metric = data.request.metric;
  const bool is_noun = metric != Metric::peak && metric != Metric::ratio;
  std::string title = is_noun ? fmt::format("{} of {}", info_of(metric).label, what) : what;
  append(title, ", ", hardware_of(data));
  return title;
}

std::string imported_timing(const ChartData& data, const ClocksUsed& clocks) {
  std::map<Clock, std::set<std::string_view>> words;
  std::set<std::string_view> statistics;
  for (const Source& source : data.points) {
    const Measurement& m = *source.measurement;
    const Clock clock = data.request.clock == Clock::call ? Clock::call : m.best_clock();
    if (const auto& timing = m.timing(clock)) {
      words[clock].insert(clock_word(m, clock));
      const bool known = !m.imported || m.imported->tool != Tool::table;
      statistics.insert(!known ? "" : timing->is_mean() ? "mean" : "median");
    }
  }
  const auto spelled = [&](Clock clock) {
    const std::string names = join(words[clock], " or ", std::identity());
    return (names.empty() ? std::string(id_of(clock)) : names) + " time";
  };
  if (!clocks.device && !clocks.call) {
    return {};
  }
  std::string text = spelled(clocks.device ? Clock::device : Clock::call);
  text += clocks.device && clocks.call ? " († " + spelled(Clock::call) + ")" : "";
  append(text, ", ", join(statistics, " or ", std::identity()));
  return text;
}

std::string imported_conditions(const ChartData& data) {
  constexpr size_t most = 4;
  std::vector<std::string> phrases;
  for (const auto& [axis, values, numeric, varies] : data.axes.imported()) {
    if (axis != device_axis() && phrases.size() <= most && is_shared(data, axis)) {
      phrases.push_back(axis.id + "=" + short_value(values.front()));
    }
  }
  return phrases.size() <= most ? join(phrases, " · ", std::identity()) : "";
}

}  // namespace wf
