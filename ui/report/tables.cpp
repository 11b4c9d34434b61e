// A report's tables of points.
#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "ui/report/html.hpp"
#include "ui/report/sections.hpp"

namespace wf::reporting {
namespace {

/// More would make a page that is slow to open and that nobody reads.
constexpr size_t most_rows = 2000;
constexpr size_t most_problems = 60;

/// Evenly spaced, with the first and the last.
void keep_some(const PointList& from, size_t most, PointList& kept) {
  const size_t count = std::min(from.size(), most);
  for (size_t i = 0; i < count; ++i) {
    kept.push_back(from[count == 1 ? 0 : i * (from.size() - 1) / (count - 1)]);
  }
}

/// Curve by curve. Of too many, those that went wrong have the first claim.
PointList rows_of(const Run& run) {
  PointList all = all_points(run);
  const auto in_order = [](PointList& points) {
    std::ranges::stable_sort(points, {}, [](const Measurement* m) {
      const Case& point = m->point;
      // Another tool's points stay in the order of its file.
      return m->imported ? std::tuple(size_t{0}, size_t{0}, size_t{0}, Case(), m)
                         : std::tuple(rank_of(point.op), rank_of(point.type),
                                      kernel_rank(point.kernel), without_size(point), m);
    });
  };
  in_order(all);
  if (all.size() <= most_rows) {
    return all;
  }
  PointList alarming;
  PointList others;
  for (const Measurement* m : all) {
    (is_fault(m->status) ? alarming : others).push_back(m);
  }
  PointList kept;
  keep_some(alarming, most_rows - std::min(others.size(), most_rows / 2), kept);
  keep_some(others, most_rows - kept.size(), kept);
  in_order(kept);
  return kept;
}

const std::vector<html::Column>& figure_columns() {
  static const std::vector<html::Column> columns = {
      {"Time", true}, {"Clock"},         {"Spread", true}, {"Samples", true},
      {"GB/s", true}, {"Of peak", true}, {"Error", true},  {"Check"}};
  return columns;
}

/// A wrong result has no time or rate, so that it is never read as a win.
std::vector<std::string> figures_of(const Measurement& m) {
  std::string check(status_word(m));
  append(check, ", ", m.cached ? "cached" : "");
  // The reasons for the others stand in their own section, each once.
  append(check, ": ", m.status == Status::ok ? m.note : "");
  const std::string error = format_metric(m, Metric::error);
  const auto& timing = m.timing(m.best_clock());
  if (m.status != Status::ok || !timing) {
    return {"", "", "", "", "", "", error, check};
  }
  const auto samples = timing->sample_count();
  return {format_seconds(timing->median_s()),
          std::string(clock_word(m, m.best_clock())) + (timing->is_mean() ? ", mean" : ""),
          format_share(timing->spread()),
          samples ? std::to_string(*samples) : "",
          format_metric(m, Metric::bandwidth),
          format_metric(m, Metric::peak),
          error,
          check};
}

std::string point_count(size_t count, const Run& run) {
  return count == run.points.size() && count > 1 ? "all" : std::to_string(count);
}

}  // namespace

std::string tally(const Run& run) {
  std::map<std::string_view, size_t> counts;
  for (const Measurement& m : run.points) {
    ++counts[status_word(m)];
  }
  std::string text = join(counts, ", ", [&](const auto& entry) {
    return fmt::format("{} {}", point_count(entry.second, run),
                       entry.first == "ok" ? "right" : entry.first);
  });
  text = fmt::format("{}: {}.", counted(run.points.size(), "point"), text);
  append(text, " ",
         run.complete ? "" : "The run is incomplete: it was stopped, or saved before it finished.");
  const bool alarming = std::ranges::any_of(run.points, is_fault, &Measurement::status);
  return html::element(alarming ? R"(p class="alarm")" : "p", text);
}

std::string problems_section(const Run& run) {
  struct Problem {
    const Measurement* first = nullptr;
    size_t count = 0;
    uint64_t least_n = UINT64_MAX;
    uint64_t most_n = 0;
  };
  // Reasons that differ only in their figures are told once. The alarming ones come first.
  std::map<std::tuple<bool, Status, uint64_t, std::string_view, std::string>, Problem> problems;
  for (const Measurement& m : run.points) {
    if (m.status != Status::ok) {
      std::string wording = m.note;
      std::erase_if(wording, [](char c) { return c >= '0' && c <= '9'; });
      Problem& problem = problems[{!is_fault(m.status), m.status, kernel_rank(m.point.kernel),
                                   m.point.kernel, wording}];
      problem = {problem.first != nullptr ? problem.first : &m, problem.count + 1,
                 std::min(problem.least_n, m.point.n), std::max(problem.most_n, m.point.n)};
    }
  }
  std::vector<html::Row> rows;
  for (const auto& [key, problem] : problems) {
    const Measurement& m = *problem.first;
    std::string sizes = format_count(problem.least_n);
    append(sizes, " to ", problem.most_n > problem.least_n ? format_count(problem.most_n) : "");
    if (rows.size() < most_problems) {
      rows.push_back({{kernel_name(m.point.kernel), std::string(status_word(m)),
                       std::to_string(problem.count), m.imported ? "" : sizes, m.note},
                      is_fault(m.status)});
    }
  }
  if (rows.empty()) {
    return "";
  }
  return html::table({{"Kernel"}, {"Status"}, {"Points", true}, {"Sizes", true}, {"First reason"}},
                     rows) +
         html::element("p", problems.size() > rows.size()
                                ? fmt::format("And {} more.", problems.size() - rows.size())
                                : "");
}

std::string points_section(const RunPtr& run) {
  const AxisValues values(all_points(*run));
  std::vector<Axis> axes;
  std::vector<html::Column> columns = {{"Kernel"}, {"Axes"}};
  for (const Axis& axis : built_in_axes()) {
    if (axis == size_axis() || (axis != kernel_axis() && values.varies(axis))) {
      axes.push_back(axis);
      columns.push_back({axis.label, axis.is_count()});
    }
  }
  columns.insert(columns.end(), figure_columns().begin(), figure_columns().end());

  std::vector<html::Row> rows;
  for (const Measurement* m : rows_of(*run)) {
    html::Row row{{m->point.kernel, describe(coordinates_of(m->point))}, is_fault(m->status)};
    for (const Axis& axis : axes) {
      row.cells.push_back(m->imported ? "" : axis.text(m->point));
    }
    std::ranges::move(figures_of(*m), std::back_inserter(row.cells));
    rows.push_back(std::move(row));
  }
  std::string lead =
      "Times are medians unless marked; the spread is the interquartile range divided by the "
      "median.";
  if (rows.size() < run->points.size()) {
    lead = fmt::format(
        "These are {} of the {} points: the wrong and failed ones first, then an evenly spaced "
        "sample of the rest. 'warpfold show --format csv' lists them all. {}",
        rows.size(), run->points.size(), lead);
  }
  return html::element("p", lead) + html::table(columns, rows);
}

}  // namespace wf::reporting
