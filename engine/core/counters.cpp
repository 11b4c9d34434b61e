#include "engine/core/counters.hpp"

#include <algorithm>

#include "engine/text/text.hpp"

namespace wf {
namespace {

/// Below this percentage of every unit's peak, Nsight Compute too looks for latency.
constexpr double saturated_percent = 60;
constexpr double idle_percent = 50;
constexpr std::string_view no_counters_clause = "no counters: ";

constexpr auto unit_table = std::to_array<HardwareUnit>({
    {Metric::dram_load, "DRAM", LimitedBy::memory_bandwidth},
    {Metric::l2_load, "L2", LimitedBy::memory_bandwidth},
    {Metric::l1_load, "L1", LimitedBy::memory_bandwidth},
    {Metric::shared_load, "shared memory", LimitedBy::shared_memory},
    {Metric::issue_load, "instruction issue", LimitedBy::instructions},
    {Metric::atomic_load, "L2's busiest atomic unit", LimitedBy::atomics},
});

constexpr auto stall_table = std::to_array<StallReason>({
    {Metric::long_scoreboard, "long scoreboard", "global memory", LimitedBy::memory_latency},
    {Metric::lg_throttle, "LG throttle", "the load/store queue", LimitedBy::memory_latency},
    {Metric::short_scoreboard, "short scoreboard", "shared memory", LimitedBy::shared_memory},
    {Metric::mio_throttle, "MIO throttle", "shared memory's queue", LimitedBy::shared_memory},
    {Metric::barrier, "barrier", "__syncthreads()", LimitedBy::barriers},
    {Metric::membar, "membar", "a memory fence", LimitedBy::barriers},
    {Metric::math_pipe_throttle, "math pipe throttle", "an ALU", LimitedBy::instructions},
    {Metric::wait, "wait", "an arithmetic result", LimitedBy::instructions},
    {Metric::not_selected, "not selected", "the scheduler", LimitedBy::instructions},
});

/// An integrated GPU has no bus to cross, and no DRAM counters either.
bool uses_bus(const Measurement& m) {
  return crosses_bus(m.point.memory) && m.counters.contains(Metric::dram_load);
}

bool bus_is_busy(const Measurement& m) {
  const Phases phases = m.phases.value_or(Phases());
  return uses_bus(m) && (metric_of(m, Metric::peak) >= saturated_percent ||
                         phases[Phase::transfer] > phases[Phase::compute]);
}

/// L1 and shared memory are one unit, whose load counts the wavefronts of both.
LimitedBy limit_of_unit(const Measurement& m, const HardwareUnit& unit) {
  const bool mostly_shared = unit.load == Metric::l1_load &&
                             2 * counter_of(m, Metric::shared_load) >= counter_of(m, unit.load);
  return mostly_shared ? LimitedBy::shared_memory : unit.limit;
}

std::optional<LimitedBy> limit_of_stalls(const Measurement& m) {
  const LimitedBy largest = std::ranges::max(every<LimitedBy>(), {},
                                             [&](LimitedBy each) { return stall_share(m, each); });
  if (stall_share(m, largest) == 0) {
    return std::nullopt;
  }
  if (largest != LimitedBy::memory_latency) {
    return largest;
  }
  // An atomic, and a load across the bus, stall a warp as any load does.
  if (busiest_unit(m).limit == LimitedBy::atomics) {
    return LimitedBy::atomics;
  }
  const bool copied = m.phases && (*m.phases)[Phase::transfer] > 0;
  return uses_bus(m) && !copied ? LimitedBy::bus : largest;
}

}  // namespace

std::span<const HardwareUnit> hardware_units() {
  return unit_table;
}

std::span<const StallReason> stall_reasons() {
  return stall_table;
}

double counter_of(const Measurement& m, Metric metric) {
  // On an integrated GPU, the bytes that the call must move stand for those of DRAM.
  const bool stands_in = metric == Metric::dram_load && !m.counters.contains(metric);
  return metric_of(m, stands_in ? Metric::peak : metric).value_or(0);
}

const HardwareUnit& busiest_unit(const Measurement& m) {
  return *std::ranges::max_element(
      unit_table, {}, [&](const HardwareUnit& unit) { return counter_of(m, unit.load); });
}

double stall_share(const Measurement& m, LimitedBy limit) {
  double share = 0;
  for (const StallReason& reason : stall_table) {
    share += reason.limit == limit ? counter_of(m, reason.share) : 0;
  }
  return share;
}

std::optional<Diagnosis> diagnose(const Measurement& m) {
  if (m.status != Status::ok || !m.counters.contains(Metric::sm_active) ||
      !m.timing(m.best_clock())) {
    return std::nullopt;
  }
  if (bus_is_busy(m)) {
    return Diagnosis{LimitedBy::bus, Evidence::bus};
  }
  if (const HardwareUnit& unit = busiest_unit(m); counter_of(m, unit.load) >= saturated_percent) {
    return Diagnosis{limit_of_unit(m, unit), Evidence::busy_unit};
  }
  if (counter_of(m, Metric::sm_active) < idle_percent) {
    return Diagnosis{LimitedBy::launch, Evidence::idle_gpu};
  }
  const auto stalled = limit_of_stalls(m);
  return stalled ? std::optional(Diagnosis{*stalled, Evidence::stalls}) : std::nullopt;
}

std::optional<LimitedBy> limited_by(const Measurement& m) {
  const auto diagnosis = diagnose(m);
  return diagnosis ? std::optional(diagnosis->limit) : std::nullopt;
}

std::string_view limit_word(const Measurement& m) {
  const auto limit = limited_by(m);
  return limit ? id_of(*limit) : "";
}

void note_no_counters(Measurement& m, std::string_view reason) {
  std::string clause = std::string(no_counters_clause).append(reason);
  std::ranges::replace(clause, ';', ',');  // which parts a note's clauses
  append(m.note, "; ", clause);
}

bool lacks_counters(const Measurement& m) {
  return m.status == Status::ok && m.counters.empty() && !m.imported &&
         m.point.memory != Memory::host;
}

std::string why_no_counters(const Measurement& m, std::string_view otherwise) {
  for (const std::string_view clause : split(m.note, ';')) {
    if (clause.starts_with(no_counters_clause)) {
      return printable(clause) +
             (clause.ends_with(no_counter_rights)
                  ? ". Run as root or with CAP_PERFMON, or have the nvidia module loaded with "
                    "NVreg_RestrictProfilingToAdminUsers=0"
                  : "");
    }
  }
  return std::string(no_counters_clause).append(otherwise);
}

}  // namespace wf
