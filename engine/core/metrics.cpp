#include "engine/core/metrics.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace wf {
namespace {

using Number = std::optional<double>;

/// Another tool's rate belongs to the point's own time, and is scaled to any other.
Number reported(const Measurement& m, Number per_s, double seconds) {
  const auto& timing = m.timing(m.best_clock());
  const double scale = timing ? timing->median_s() / seconds : 1;
  return per_s ? Number(*per_s / 1e9 * scale) : std::nullopt;
}

Number bandwidth(const Measurement& m, double seconds) {
  return m.imported ? reported(m, m.imported->bytes_per_s, seconds)
                    : bandwidth_gb_s(m.point, seconds);
}

Number throughput(const Measurement& m, double seconds) {
  return m.imported ? reported(m, m.imported->items_per_s, seconds)
                    : static_cast<double>(m.point.n) / seconds / 1e9;
}

Number percent_of_peak(const Measurement& m, double seconds) {
  const Number gb_s = bandwidth(m, seconds);
  return gb_s && m.peak_gb_s ? Number(100 * (*gb_s / *m.peak_gb_s)) : std::nullopt;
}

struct CounterNames {
  std::string_view id;
  std::string_view csv_column;
  std::string_view label;
  std::string_view title;
  std::string_view cupti_name;
};

template <Metric Which>
constexpr MetricInfo counter(CounterKind kind, Unit unit, bool higher_is_better,
                             const CounterNames& names) {
  return {.value = Which,
          .id = names.id,
          .label = names.label,
          .heading = names.label,
          .title = names.title,
          .suffix = unit == Unit::percent ? "%" : "",
          .unit = unit,
          .log_scale = unit == Unit::decimal_count ? LogScale::if_wide : LogScale::never,
          .higher_is_better = higher_is_better,
          .of =
              [](const Measurement& m, double) {
                const auto found = m.counters.find(Which);
                return found == m.counters.end() ? std::nullopt : Number(found->second);
              },
          .timed = false,
          .csv_column = names.csv_column,
          .why_absent = "that counter was not read",
          .counter = kind,
          .cupti_name = names.cupti_name};
}

template <Metric Which>
constexpr MetricInfo load_counter(const CounterNames& names) {
  return counter<Which>(CounterKind::load, Unit::percent, true, names);
}

template <Metric Which>
constexpr MetricInfo total_counter(const CounterNames& names) {
  return counter<Which>(CounterKind::plain, Unit::decimal_count, false, names);
}

template <Metric Which>
constexpr MetricInfo stall_counter(const CounterNames& names) {
  return counter<Which>(CounterKind::stall, Unit::percent, false, names);
}

constexpr auto metric_table = std::to_array<MetricInfo>({
    {.value = Metric::bandwidth,
     .id = "bandwidth",
     .label = "Bandwidth",
     .heading = "GB/s",
     .title = "Bandwidth (GB/s)",
     .suffix = " GB/s",
     .of = bandwidth,
     .csv_column = "bandwidth_gb_s",
     .in_json = true},
    {.value = Metric::throughput,
     .id = "throughput",
     .label = "Throughput",
     .heading = "Gelem/s",
     .title = "Throughput (10⁹ elements/s)",
     .suffix = " Gelem/s",
     .of = throughput,
     .csv_column = "throughput_gelem_s",
     .in_json = true},
    {.value = Metric::time,
     .id = "time",
     .label = "Time",
     .heading = "Time",
     .title = "Time",
     .unit = Unit::seconds,
     .higher_is_better = false,
     .of = [](const Measurement&, double seconds) { return Number(seconds); },
     .csv_column = "time_s"},
    {.value = Metric::peak,
     .id = "peak",
     .label = "% of peak",
     .heading = "Of peak",
     .title = "Percent of peak",
     .suffix = "% of peak",
     .unit = Unit::percent,
     .log_scale = LogScale::never,
     .of = percent_of_peak,
     .csv_column = "percent_of_peak",
     .why_absent = "no peak is known for this memory"},
    {.value = Metric::speedup,
     .id = "speedup",
     .label = "Speed-up",
     .heading = "Speed-up",
     .title = "Speed-up",
     .suffix = "×",
     .unit = Unit::ratio,
     .log_scale = LogScale::if_wide,
     .why_absent = "the baseline has no right result on the same input and clock"},
    {.value = Metric::error,
     .id = "error",
     .label = "Error",
     .heading = "Error",
     .title = "Relative error",
     .log_scale = LogScale::always,
     .higher_is_better = false,
     .of = [](const Measurement& m, double) { return m.rel_error; },
     .timed = false,
     .csv_column = "rel_error",
     .why_absent = "the run gives no error for this result"},
    {.value = Metric::ratio,
     .id = "ratio",
     .label = "Ratio to a run",
     .heading = "Ratio",
     .title = "Time ratio",
     .suffix = "×",
     .unit = Unit::ratio,
     .log_scale = LogScale::always,
     .higher_is_better = false,
     .why_absent = "the other run has no right result for the same case and clock"},
    // The hardware counters stay together, at the end.
    load_counter<Metric::dram_load>({"dram-load", "dram_load_percent", "DRAM load",
                                     "DRAM (% of peak)",
                                     "dram__throughput.avg.pct_of_peak_sustained_elapsed"}),
    load_counter<Metric::l2_load>({"l2-load", "l2_load_percent", "L2 load", "L2 (% of peak)",
                                   "lts__throughput.avg.pct_of_peak_sustained_elapsed"}),
    load_counter<Metric::l1_load>({"l1-load", "l1_load_percent", "L1 load", "L1 (% of peak)",
                                   "l1tex__throughput.avg.pct_of_peak_sustained_elapsed"}),
    load_counter<Metric::shared_load>(
        {"shared-load", "shared_load_percent", "Shared memory load", "Shared memory (% of peak)",
         "l1tex__data_pipe_lsu_wavefronts_mem_shared.avg.pct_of_peak_sustained_elapsed"}),
    load_counter<Metric::issue_load>({"issue-load", "issue_load_percent", "Issue load",
                                      "Instruction issue (% of peak)",
                                      "smsp__issue_active.avg.pct_of_peak_sustained_elapsed"}),
    load_counter<Metric::atomic_load>(
        {"atomic-load", "atomic_load_percent", "Atomic load", "Busiest L2 atomic unit (% of peak)",
         "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed"}),
    load_counter<Metric::sm_active>({"sm-active", "sm_active_percent", "SM active",
                                     "Busiest SM has warps (% of the time)",
                                     "sm__cycles_active.max.pct_of_peak_sustained_elapsed"}),
    counter<Metric::achieved_occupancy>(
        CounterKind::plain, Unit::percent, true,
        {"achieved-occupancy", "achieved_occupancy_percent", "Achieved occupancy",
         "Achieved occupancy (%)", "sm__warps_active.avg.pct_of_peak_sustained_active"}),
    // CUPTI 13 also has a newer name for this, which 12.8 lacks.
    counter<Metric::active_lanes>(
        CounterKind::plain, Unit::plain, true,
        {"active-lanes", "active_lanes", "Active lanes", "Active lanes for each instruction",
         "smsp__thread_inst_executed_per_inst_executed.ratio"}),
    total_counter<Metric::dram_bytes>({"dram-bytes", "dram_bytes", "DRAM bytes",
                                       "Bytes read from and written to DRAM", "dram__bytes.sum"}),
    total_counter<Metric::instructions>({"instructions", "instructions", "Instructions",
                                         "Warp instructions", "smsp__inst_executed.sum"}),
    total_counter<Metric::shared_wavefronts>({"shared-wavefronts", "shared_wavefronts",
                                              "Shared wavefronts", "Shared-memory wavefronts",
                                              "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"}),
    total_counter<Metric::bank_conflicts>({"bank-conflicts", "bank_conflicts", "Bank conflicts",
                                           "Bank conflicts",
                                           "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"}),
    stall_counter<Metric::long_scoreboard>(
        {"stall-long-scoreboard", "stall_long_scoreboard_percent", "Stall: long scoreboard",
         "Stall: long scoreboard (% of warp cycles)",
         "smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio"}),
    stall_counter<Metric::lg_throttle>(
        {"stall-lg-throttle", "stall_lg_throttle_percent", "Stall: LG throttle",
         "Stall: LG throttle (% of warp cycles)",
         "smsp__average_warps_issue_stalled_lg_throttle_per_issue_active.ratio"}),
    stall_counter<Metric::short_scoreboard>(
        {"stall-short-scoreboard", "stall_short_scoreboard_percent", "Stall: short scoreboard",
         "Stall: short scoreboard (% of warp cycles)",
         "smsp__average_warps_issue_stalled_short_scoreboard_per_issue_active.ratio"}),
    stall_counter<Metric::mio_throttle>(
        {"stall-mio-throttle", "stall_mio_throttle_percent", "Stall: MIO throttle",
         "Stall: MIO throttle (% of warp cycles)",
         "smsp__average_warps_issue_stalled_mio_throttle_per_issue_active.ratio"}),
    stall_counter<Metric::barrier>(
        {"stall-barrier", "stall_barrier_percent", "Stall: barrier",
         "Stall: barrier (% of warp cycles)",
         "smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio"}),
    stall_counter<Metric::membar>(
        {"stall-membar", "stall_membar_percent", "Stall: membar",
         "Stall: membar (% of warp cycles)",
         "smsp__average_warps_issue_stalled_membar_per_issue_active.ratio"}),
    stall_counter<Metric::math_pipe_throttle>(
        {"stall-math-pipe-throttle", "stall_math_pipe_throttle_percent",
         "Stall: math pipe throttle", "Stall: math pipe throttle (% of warp cycles)",
         "smsp__average_warps_issue_stalled_math_pipe_throttle_per_issue_active.ratio"}),
    stall_counter<Metric::wait>({"stall-wait", "stall_wait_percent", "Stall: wait",
                                 "Stall: wait (% of warp cycles)",
                                 "smsp__average_warps_issue_stalled_wait_per_issue_active.ratio"}),
    stall_counter<Metric::not_selected>(
        {"stall-not-selected", "stall_not_selected_percent", "Stall: not selected",
         "Stall: not selected (% of warp cycles)",
         "smsp__average_warps_issue_stalled_not_selected_per_issue_active.ratio"}),
});

}  // namespace

constinit const std::span<const MetricInfo> EnumTable<Metric>::rows = metric_table;

std::span<const MetricInfo> counter_metrics() {
  return {std::ranges::find_if(metric_table, is_counter), metric_table.end()};
}

std::optional<double> metric_of(const Measurement& m, Metric metric) {
  const MetricInfo& info = info_of(metric);
  const auto& timing = m.timing(m.best_clock());
  // A table may give a rate and no time.
  if (info.of == nullptr || (info.timed && !timing && (!m.imported || metric == Metric::time))) {
    return std::nullopt;
  }
  return info.of(m, timing ? timing->median_s() : 0);
}

std::string format_value(std::optional<double> value, Unit unit) {
  if (!value) {
    return {};
  }
  if (unit == Unit::seconds) {
    return format_seconds(*value);
  }
  return unit == Unit::percent ? fmt::format("{:.1f}%", *value)
                               : format_figure(*value) + (unit == Unit::ratio ? "×" : "");
}

std::string format_share(std::optional<double> share) {
  return share ? format_value(100 * *share, Unit::percent) : "";
}

std::string format_metric(const Measurement& m, Metric metric) {
  return format_value(metric_of(m, metric), info_of(metric).unit);
}

}  // namespace wf
