#include "engine/plot/estimate_chart.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/formats/built_in.hpp"
#include "engine/plot/chart_data.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// A simple and a good kernel for each kind of job, and the libraries.
constexpr auto landmarks = std::to_array<std::string_view>(
    {"sequential-shared", "shuffle", "histogram-global", "histogram-shared", "row-thread",
     "row-warp", "column-thread", "column-tile", "cub"});

/// For each kernel, the longest curve that any experiment has.
Run recorded_curves(const Case& like, std::string_view gpu, std::string_view baseline) {
  const InputSpec input = without_size(like);
  std::map<std::string, std::vector<Measurement>> longest;
  Run merged;
  for (const RecordedRun& recorded : recordings()) {
    if (recorded.gpu != gpu) {
      continue;
    }
    merged = open_recorded(recorded.name());
    std::map<std::string, std::vector<Measurement>> curves;
    for (Measurement& m : merged.points) {
      const Case& point = m.point;
      if ((point.kernel == baseline || std::ranges::count(landmarks, point.kernel) > 0) &&
          m.status == Status::ok && point.cache == like.cache &&
          without_size(point).input() == input &&
          (point.block == 0 || point.block == Sweep().blocks.front())) {
        curves[point.kernel].push_back(std::move(m));
      }
    }
    for (auto& [kernel, points] : curves) {
      if (points.size() > longest[kernel].size()) {
        longest[kernel] = std::move(points);
      }
    }
  }
  merged.preset.clear();
  merged.sweeps.clear();
  merged.points.clear();
  for (const auto& [kernel, points] : longest) {
    std::ranges::copy(points, std::back_inserter(merged.points));
  }
  return merged;
}

Curve estimated_curve(const EstimatedKernel& kernel) {
  Curve curve{kernel.name, kernel.name + ", estimated", kernel_style(kernel.name)};
  curve.style.dash = Dash::dotted;
  for (const auto& [estimate, why_none] : kernel.rows) {
    if (why_none.empty() && estimate.point.n != 0) {
      const double gb_s = bandwidth_gb_s(estimate.point, estimate.seconds);
      curve.dots.push_back({.x = static_cast<double>(estimate.point.size()),
                            .y = gb_s,
                            .low = gb_s,
                            .high = gb_s,
                            .unsure = true});  // which makes it hollow
    }
  }
  return curve;
}

/// "launch from 1Ki, memory-latency from 4Mi".
void note_limits(const EstimatedKernel& kernel, std::vector<Note>& notes) {
  std::string limits;
  std::optional<LimitedBy> last;
  const EstimateRow* gap = nullptr;
  for (const EstimateRow& row : kernel.rows) {
    if (!row.why_none.empty()) {
      gap = gap != nullptr ? gap : &row;
    } else if (std::exchange(last, row.estimate.limited_by) != row.estimate.limited_by) {
      append(limits, ", ",
             fmt::format("{} from {}", id_of(*last), format_count(row.estimate.point.size())));
    }
  }
  notes.push_back({fmt::format("Estimated limit of {}: {}.", kernel.name, limits)});
  if (gap != nullptr) {
    notes.push_back({fmt::format("No estimate at {}: {}", format_count(gap->estimate.point.size()),
                                 gap->why_none)});
  }
}

}  // namespace

Chart describe_estimates(std::span<const EstimatedKernel> kernels, std::string_view gpu,
                         std::string_view baseline) {
  const Case& like = kernels.back().rows.at(0).estimate.point;
  const auto recorded = std::make_shared<const Run>(recorded_curves(like, gpu, baseline));
  Chart chart = describe_chart({recorded}, {.x = size_axis(), .log_x = true, .log_y = true}).chart;
  if (chart.plots.empty()) {
    Plot plot{{"Size (elements)", Scale::log, Unit::count}, metric_axis(Metric::bandwidth)};
    plot.y.scale = Scale::log;
    chart = {.plots = {plot},
             .notes = {{"No run of this operation, type and shape was recorded."}},
             .runs = {recorded}};
  }
  std::ranges::transform(kernels, std::back_inserter(chart.plots[0].curves), estimated_curve);
  note_limits(kernels.back(), chart.notes);
  chart.title = fmt::format("Estimate for {} on an {}", kernels.back().name, capitalised(gpu));
  chart.subtitle = fmt::format("{} of {} · hollow markers are estimated, not measured{}",
                               capitalised(id_of(like.op)), id_of(like.type),
                               recorded->points.empty() ? "" : "; filled ones were recorded");
  chart.origin = "Estimated";
  chart.footer.insert(0, chart.footer.empty() ? "" : "Filled markers: ");
  chart.method = "An estimate comes from a model of the GPU and a few simulated blocks.";
  chart.options.clear();  // `plot` draws runs alone
  return chart;
}

}  // namespace wf
