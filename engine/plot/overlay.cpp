#include "engine/plot/overlay.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/analysis/comparison.hpp"
#include "engine/plot/chart_data.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

bool all_differ(const std::vector<std::string>& labels) {
  const std::set distinct(labels.begin(), labels.end());
  return distinct.size() == labels.size() && !distinct.contains("");
}

/// The last `parts` of the path, without the ending.
std::string tail_of(std::string_view path, size_t parts) {
  for (const std::string_view ending : {".gz", ".json", ".csv"}) {
    path.remove_suffix(path.ends_with(ending) ? ending.size() : 0);
  }
  const std::vector<std::string_view> pieces = split(path, '/');
  return join(std::span(pieces).last(std::min(parts, pieces.size())), "/", std::identity());
}

}  // namespace

std::vector<std::string> file_labels(const std::vector<std::string>& paths) {
  constexpr size_t most_parts = 3;
  std::vector<std::string> labels(paths.size());
  for (size_t parts = 1; parts <= most_parts && (parts == 1 || !all_differ(labels)); ++parts) {
    std::ranges::transform(paths, labels.begin(),
                           [parts](const std::string& path) { return tail_of(path, parts); });
  }
  return labels;
}

std::vector<std::string> label_runs(std::span<const RunPtr> runs,
                                    const std::vector<std::string>& names) {
  if (runs.size() < 2) {
    return {};
  }
  std::vector<std::string> models;
  std::vector<std::string> hardware;
  std::vector<std::string> places;
  for (const RunPtr& run : runs) {
    const std::string& name = hardware.emplace_back(hardware_name(*run));
    // "H100" names a GPU, where "GeForce" or "Intel(R)" does not.
    const std::string first_word = name.substr(0, name.find(' '));
    models.push_back(first_word.find_first_of("0123456789") == std::string::npos ? name
                                                                                 : first_word);
    places.push_back(fmt::format("run {}", places.size() + 1));
  }
  for (const auto* labels : {&std::as_const(models), &std::as_const(hardware), &names}) {
    if (labels->size() == runs.size() && all_differ(*labels)) {
      return *labels;
    }
  }
  return places;
}

void attach_ratios(ChartRequest& request, Chart& chart, std::vector<Source>& points) {
  if (request.metric != Metric::ratio) {
    return;
  }
  if (chart.runs.size() < 2 || !info_of(request.view).any_metric) {
    request.metric = Metric::bandwidth;
    return;
  }
  request.reference = request.reference < chart.runs.size() ? request.reference : 0;
  points.clear();
  chart.comparisons.resize(chart.runs.size());
  for (size_t i = 0; i < chart.runs.size(); ++i) {
    if (i == request.reference) {
      continue;
    }
    chart.comparisons[i] = std::make_shared<const Comparison>(
        compare(*chart.runs[request.reference], *chart.runs[i], request.clock));
    for (const PointPair& pair : chart.comparisons[i]->pairs) {
      if (pair.after != nullptr) {
        points.push_back({chart.runs[i].get(), pair.after, &pair});
      }
    }
  }
}

void tell_ratios(std::span<const Source> shown, const ChartRequest& request, Chart& chart) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(shown.size());
  for (const Source& source : shown) {
    verdicts.push_back(source.pair->verdict);
  }
  const std::vector<std::string>& labels = chart.run_labels;
  std::string subtitle = fmt::format(
      "time of {} divided by time of {}",
      labels.size() == 2 ? labels[1 - request.reference] : "each run", labels[request.reference]);
  append(subtitle, " · ", chart.subtitle);
  chart.subtitle = std::move(subtitle);

  std::string text = fmt::format("Of the points shown: {}.", count_verdicts(verdicts));
  if (request.view == View::curves) {
    text += " Below 1 is faster. A hollow marker means no significant change.";
  }
  chart.notes.insert(chart.notes.begin(), {text});

  std::vector<std::string> warnings;
  for (const auto& comparison : chart.comparisons) {
    for (const std::string& warning : comparison ? comparison->warnings : decltype(warnings)()) {
      // The chart has room for what differs; the footer and `warpfold compare` say how.
      std::string gist = warning.substr(0, warning.find(": "));
      if (std::ranges::count(warnings, gist) == 0) {
        warnings.push_back(std::move(gist));
      }
    }
  }
  if (!warnings.empty()) {
    chart.notes.push_back({"Take care: " + join(warnings, "; ", std::identity()) + "."});
  }
}

void fit_runs(size_t most, ChartRequest& request, std::vector<Source>& points,
              std::vector<Note>& notes) {
  if (points.empty() || points.front().run == points.back().run || request.x == kernel_axis() ||
      request.only.contains(kernel_axis())) {
    return;
  }
  std::map<std::pair<uint64_t, std::string>, std::set<std::pair<const Run*, Case>>> curves;
  for (const Source& source : points) {
    const Case& point = source.measurement->point;
    curves[{kernel_rank(point.kernel), point.kernel}].emplace(
        source.run, without_size(request.x->without(point)));
  }
  // From the catalogue's end, where the fastest kernels and the users' own are.
  std::vector<std::string> kept;
  size_t count = 0;
  for (const auto& [kernel, series] : std::views::reverse(curves)) {
    count += series.size();
    if (kept.empty() || count <= most) {
      kept.push_back(kernel.second);
    }
  }
  if (kept.size() < curves.size()) {
    notes.push_back(
        {fmt::format("Showing {} of {} kernels in every run; use the filter to see the others.",
                     kept.size(), curves.size())});
    request.only[kernel_axis()] = std::move(kept);
    apply_filter(request.only, points);
  }
}

std::vector<std::string> overlay_details(const Chart& chart, const Source& source) {
  std::vector<std::string> lines;
  for (size_t i = 0; i < chart.run_labels.size(); ++i) {
    if (chart.runs[i].get() == source.run) {
      lines.push_back("Run: " + chart.run_labels[i]);
    }
  }
  if (source.pair != nullptr) {
    std::string line = capitalised(id_of(source.pair->verdict));
    append(line, ": time ratio ", describe_ratio(*source.pair));
    append(line, "; ", remark_on(*source.pair));
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace wf
