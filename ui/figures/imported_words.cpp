// The title, captions and legend of a chart of other tools' points.
#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "engine/model/text.hpp"
#include "ui/figures/imported.hpp"
#include "ui/figures/wording.hpp"

namespace wf {
namespace {

std::string phrase(const std::string& axis, const std::string& value) {
  return axis == "Device" ? value : axis + "=" + short_value(value);
}

std::string hardware_of(const Subject& subject) {
  std::set<std::string> names;
  for (const Source& source : subject.points) {
    const std::string& device = source.measurement->foreign->device;
    names.insert(device.empty() ? hardware_name(*source.run) : device);
  }
  names.erase("");
  return names.size() > 2 ? counted(names.size(), "card") : join(names, " and ", std::identity());
}

}  // namespace

std::string shared_stem(const Survey& survey) {
  const std::vector<std::string>& names = survey.values(Setting::kernel);
  if (survey.has_own() || names.size() < 2) {
    return {};
  }
  std::string_view stem = names.front();
  for (const std::string& name : names) {
    // Each name keeps at least a letter.
    stem = stem.substr(0, std::ranges::mismatch(stem, name).in1 - stem.begin());
    stem = stem.substr(0, name.size() - 1);
  }
  stem = stem.substr(0, stem.substr(0, stem.find('<')).find_last_of("_/.:") + 1);
  constexpr size_t telling = 6;  // "BM_" says nothing
  return std::string(stem.size() >= telling ? stem : "");
}

std::string imported_variant(const Subject& subject, const Measurement& m) {
  const ChartRequest& request = subject.request;
  const std::vector<Coordinate> coordinates = coordinates_of(m);
  const std::string x = request.axis.empty() ? size_axis(coordinates) : request.axis;
  return join(coordinates, " · ", [&](const Coordinate& c) {
    const bool told = c.axis == x || (request.scattered && c.axis != "Device");
    return told || find_axis(subject.survey.axes(), c.axis)->values.size() < 2
               ? ""
               : phrase(c.axis, c.value);
  });
}

std::string imported_title(const Subject& subject) {
  const std::vector<std::string>& names = subject.survey.values(Setting::kernel);
  std::string what = names.size() == 1 ? names.front() : counted(names.size(), "benchmark");
  if (!subject.stem.empty()) {
    what = subject.stem.substr(0, subject.stem.find_last_not_of("_/.:") + 1);
  }
  const Metric metric = subject.request.metric;
  const bool is_noun = metric != Metric::peak && metric != Metric::ratio;
  std::string title = is_noun ? fmt::format("{} of {}", title_of(metric), what) : what;
  append(title, ", ", hardware_of(subject));
  return title;
}

std::string imported_timing(const Subject& subject, const ClocksUsed& clocks) {
  std::array<std::set<std::string_view>, 2> words;
  std::set<std::string_view> statistics;
  for (const Source& source : subject.points) {
    const Measurement& m = *source.measurement;
    const Clock clock = subject.request.clock == Clock::call ? Clock::call : m.best_clock();
    if (const auto& timing = m.timing(clock)) {
      words[static_cast<size_t>(clock)].insert(clock_word(m, clock));
      statistics.insert(timing->is_mean() ? "mean" : "median");
    }
  }
  const auto spelled = [&](Clock clock) {
    const std::string names = join(words[static_cast<size_t>(clock)], " or ", std::identity());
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

std::string imported_conditions(const Subject& subject) {
  constexpr size_t most = 4;
  std::vector<std::string> phrases;
  for (const NamedAxis& axis : subject.survey.axes()) {
    if (axis.values.size() == 1 && axis.name != "Device") {
      phrases.push_back(phrase(axis.name, axis.values.front()));
    }
  }
  return phrases.size() <= most ? join(phrases, " · ", std::identity()) : "";
}

}  // namespace wf
