// `explain`: what a run's hardware counters say.
#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/command/console.hpp"
#include "engine/analysis/remedies.hpp"
#include "engine/core/counters.hpp"
#include "engine/import/open.hpp"
#include "engine/plot/why_chart.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

PointList require_kernel(const PointList& points, const std::string& kernel) {
  PointList found = points_of_kernel(points, kernel);
  if (found.empty()) {
    throw InputError(
        fmt::format("the run has no counters of {}; it has those of {}", quote(kernel),
                    join(at_most(AxisValues(points).values(kernel_axis()), 50), ", ", printable)));
  }
  return found;
}

std::vector<Explained> of_kernels(const PointList& points, std::string_view text) {
  const auto [first, second] = split_kernels(text, AxisValues(points).values(kernel_axis()));
  if (second.empty()) {
    return with_baselines(require_kernel(points, first), {});
  }
  const PointList baselines = require_kernel(points, first);
  std::vector<Explained> pairs = with_baselines(require_kernel(points, second), baselines);
  std::erase_if(pairs, [](const Explained& pair) { return pair.baseline == nullptr; });
  if (pairs.empty()) {
    throw InputError("the two kernels have no counters on the same input");
  }
  return pairs;
}

uint64_t size_explained(const Explained& explained) {
  return explained.point->point.size();
}

/// Each kernel's largest.
void keep_largest(std::vector<Explained>& all) {
  std::map<std::string, uint64_t> largest;
  for (const Explained& each : all) {
    largest.try_emplace(each.point->point.kernel, size_explained(each));
  }
  std::erase_if(all, [&](const Explained& each) {
    return size_explained(each) != largest[each.point->point.kernel];
  });
}

void keep_sizes(std::vector<Explained>& all, const std::vector<uint64_t>& wanted) {
  std::set<uint64_t> sizes;
  std::ranges::transform(all, std::inserter(sizes, sizes.end()), size_explained);
  for (const uint64_t size : wanted) {
    if (!sizes.contains(size)) {
      throw InputError(fmt::format("there are no counters at {}; choose from {}",
                                   format_count(size),
                                   format_counts({sizes.begin(), sizes.end()})));
    }
  }
  const std::set<uint64_t> kept(wanted.begin(), wanted.end());
  std::erase_if(all, [&](const Explained& each) { return !kept.contains(size_explained(each)); });
}

std::string explained_as_text(const RunPtr& run, const std::vector<Explained>& all,
                              bool with_bars) {
  std::string text = printable(describe_origin(*run)) + '\n';
  std::string heading;
  for (const Explained& each : all) {
    const std::string input = printable(input_line(each.point->point));
    if (std::exchange(heading, input) != input) {
      text += '\n' + input + '\n';
    }
    text += '\n' + join(explain(each), "\n", std::identity()) + '\n';
    text += with_bars ? bars_as_text(describe_why(run, each)) : "";
  }
  return text;
}

Table explained_as_table(const std::vector<Explained>& all) {
  Table table;
  std::ranges::transform(built_in_axes(), std::back_inserter(table.columns), &Axis::id);
  table.columns.insert(table.columns.end(), {"limited_by", "baseline", "lesson", "explanation"});
  for (const Explained& each : all) {
    Row& row = table.rows.emplace_back();
    for (const Axis& axis : built_in_axes()) {
      row.push_back(axis.value(each.point->point));
    }
    const KernelInfo* lesson = lesson_for(*each.point);
    row.insert(row.end(), {std::string(limit_word(*each.point)),
                           each.baseline != nullptr ? each.baseline->point.kernel : Value(),
                           lesson != nullptr ? std::string(lesson->id) : Value(),
                           join(explain(each), " ", std::identity())});
  }
  return table;
}

Exit explain_file(const Arguments& arguments) {
  if (arguments.files.size() != 1) {
    throw InputError("explain takes one run, as in 'warpfold explain run.json'");
  }
  const Format format = read_format(arguments);
  const auto run = std::make_shared<const Run>(open_run(arguments.files[0]));
  const PointList points = explainable_points(*run);
  if (points.empty()) {
    throw InputError(fmt::format("{} has {}. 'warpfold run --counters' reads them",
                                 quote(arguments.files[0]), why_unexplained(*run)));
  }
  std::vector<Explained> all = with_baselines(points, {});
  arguments.with("kernel", [&](const std::string& text) { all = of_kernels(points, text); });
  arguments.with("sizes", [&](const std::string& text) { keep_sizes(all, parse_counts(text)); });
  if (!arguments.has("sizes")) {
    keep_largest(all);
  }
  // As they were measured.
  std::ranges::sort(all, {}, &Explained::point);
  print(format == Format::table ? explained_as_text(run, all, arguments.has("kernel"))
                                : render(explained_as_table(all), format));
  return Exit::fine;
}

}  // namespace

Command explain_command() {
  return {
      .name = "explain",
      .summary = "Say what limits a kernel, and what changed between two, from hardware counters",
      .options = {{"kernel", "A[,B]",
                   "one kernel with its bars, or B set against A (default: all, with no bars)"},
                  {"sizes", "N,...", "the sizes to explain (default: each kernel's largest)"},
                  format_option()},
      .files_help = "a run that was measured with --counters",
      .examples =
          "  warpfold run --preset ladder --counters -o ladder.json\n"
          "  warpfold explain ladder.json\n"
          "  warpfold explain ladder.json --kernel strided-shared,sequential-shared --sizes 2^26",
      .run = explain_file};
}

}  // namespace wf
