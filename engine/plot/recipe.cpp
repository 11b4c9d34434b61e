#include <algorithm>

#include <fmt/core.h>

#include "engine/plot/chart_data.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

void add_filter(const Axis& axis, std::vector<std::string> values, const AxisValues& whole,
                PlotOptions& options) {
  const auto add = [&](std::string_view list) {
    options.push_back({"only", fmt::format("{}={}", axis.id, printable(list))});
  };
  std::erase_if(values, [&](const std::string& value) { return !whole.has(axis, value); });
  const auto spoils_a_list = [](const std::string& value) {
    return value.find(',') != std::string::npos || trim(value) != value;
  };
  if (values.empty()) {
    // Naming an axis keeps a crowded chart from being narrowed by it.
    if (axis != kernel_axis() && whole.varies(axis)) {
      add("all");
    }
  } else if (axis.imported || std::ranges::any_of(values, spoils_a_list)) {
    std::ranges::for_each(values, add);
  } else {
    add(join(values, ",", std::identity()));
  }
}

/// The clocks and the numbers of samples behind some points.
struct Sampling {
  ClocksUsed clocks;
  size_t fewest = SIZE_MAX;
  size_t most = 0;

  void add(const Measurement& m, Clock preferred) {
    const Clock clock = preferred == Clock::call ? Clock::call : m.best_clock();
    if (const auto& timing = m.timing(clock); timing && m.status == Status::ok) {
      clocks.add(clock);
      fewest = std::min(fewest, timing->samples_ns().size());
      most = std::max(most, timing->samples_ns().size());
    }
  }

  std::string text() const {
    if (most == 0) {
      return "";
    }
    std::string counts = std::to_string(fewest);
    append(counts, " to ", most > fewest ? std::to_string(most) : "");
    return fmt::format("median of {} samples by {}{}", counts,
                       clocks.device ? "CUDA events" : "the wall clock",
                       clocks.device && clocks.call ? " († wall clock)" : "");
  }
};

}  // namespace

PlotOptions plot_options(const ChartRequest& asked, const ChartData& data,
                         const AxisValues& whole) {
  const ChartRequest& made = data.request;
  PlotOptions options;
  const auto add = [&](bool wanted, const char* name, std::string_view value) {
    if (wanted) {
      options.push_back({name, printable(value)});
    }
  };
  const auto scale = [](std::optional<bool> log) { return log.value_or(false) ? "log" : "linear"; };
  const bool curves = made.view == View::curves;
  const bool ladder = made.view == View::ladder;
  const ViewInfo& view = info_of(made.view);
  add(true, "view", id_of(made.view));
  add(view.any_metric, "metric", id_of(made.metric));
  add(view.any_x && (made.x->imported || made.x != default_request(*data.runs.front()).x), "x",
      made.x->id);
  add(ladder || (view.any_metric && made.metric == Metric::speedup), "baseline", made.baseline);
  add(made.metric == Metric::ratio && made.reference > 0, "reference",
      std::to_string(made.reference + 1));
  add(made.clock == Clock::call, "clock", id_of(made.clock));
  add(made.size && !view.all_sizes && (!curves || shows_one_size(made)), "at",
      format_count(made.size.value_or(0)));
  for (const auto& [axis, values] : asked.only) {
    add_filter(axis, values, whole, options);
  }
  add(view.has_plots && asked.log_x && made.log_x, "x-scale", scale(made.log_x));
  add(view.has_plots && asked.log_y, "y-scale", scale(made.log_y));
  add(made.view == View::memory && made.call_phases_only, "phases", "call");
  // Files' names need not be those under which the runs were opened.
  const auto& labels = data.run_labels;
  for (const std::string& label : labels) {
    add(!hardware_name(*data.runs.front()).starts_with(labels.front()), "name", label);
  }
  const auto table = std::ranges::find_if(
      data.runs, [](const auto& run) { return run->table_options != TableOptions(); });
  const TableOptions told = table == data.runs.end() ? TableOptions() : (*table)->table_options;
  add(!told.unit.empty(), "unit", told.unit);
  add(!told.columns.empty(), "columns", told.columns);
  add(!made.title.empty(), "title", made.title);
  return options;
}

std::string method_of(const ChartData& data) {
  const ChartRequest& request = data.request;
  Sampling sampling;
  bool user = false;
  bool imported = false;
  for (const Source& source : data.points) {
    if (source.run->origin == Origin::imported) {
      imported = true;
    } else {
      user = true;
      sampling.add(*source.measurement, request.view == View::memory ? Clock::call : request.clock);
    }
  }
  const bool timed = request.view != View::curves || info_of(request.metric).timed;
  std::string text = timed ? sampling.text() : "";
  if (user) {
    const auto& caches = data.axes.values(axis_named("cache"));
    append(text, "; ", timed ? join(caches, " and ", std::identity()) + " cache" : "");
    append(text, "; ", "results checked");
  }
  append(text, "; ", imported ? "imported figures are unchanged from their file" : "");
  return "Method: " + text + ".";
}

}  // namespace wf
