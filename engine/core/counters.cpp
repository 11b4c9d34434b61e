#include "engine/core/counters.hpp"

#include <algorithm>

#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr double idle_percent = 50;
constexpr double bus_saturated_percent = 60;
constexpr std::string_view no_counters_clause = "no counters: ";

// Below 60% of every unit's peak, Nsight Compute too looks for latency. A reduction can go well
// past that in DRAM and L2: grid-stride is at 70% for want of loads in flight, and vector-load at
// 93%. Float atomics on one address keep their unit at a third of its peak.
constexpr auto unit_table = std::to_array<HardwareUnit>({
    {Metric::dram_load, "DRAM", LimitedBy::memory_bandwidth, 75},
    {Metric::l2_load, "L2", LimitedBy::memory_bandwidth, 75},
    {Metric::l1_load, "L1", LimitedBy::memory_bandwidth, 60},
    {Metric::shared_load, "shared memory", LimitedBy::shared_memory, 60},
    {Metric::issue_load, "instruction issue", LimitedBy::instructions, 60},
    {Metric::atomic_load, "L2's busiest atomic unit", LimitedBy::atomics, 25},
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
  return uses_bus(m) && (metric_of(m, Metric::peak) >= bus_saturated_percent ||
                         phases[Phase::transfer] > phases[Phase::compute]);
}

const HardwareUnit* saturated_unit(const Measurement& m) {
  const HardwareUnit* busiest = nullptr;
  for (const HardwareUnit& unit : unit_table) {
    if (load_while_active(m, unit.load) >= unit.saturated_percent &&
        (busiest == nullptr || counter_of(m, unit.load) > counter_of(m, busiest->load))) {
      busiest = &unit;
    }
  }
  return busiest;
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
  // A load across the bus stalls a warp as any load does.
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

double load_while_active(const Measurement& m, Metric load) {
  const double active = counter_of(m, Metric::sm_active);
  return counter_of(m, load) * (active >= idle_percent && active < 100 ? 100 / active : 1);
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
  if (const HardwareUnit* unit = saturated_unit(m)) {
    return Diagnosis{limit_of_unit(m, *unit), Evidence::busy_unit, unit};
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
