#include "engine/simulator/machine/profiler.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

#include "engine/simulator/machine/access_cost.hpp"
#include "engine/simulator/program/ptxas_rules.hpp"

namespace wf::sim {
namespace {

constexpr std::uint64_t steps_before_stop = 1 << 15;
constexpr std::uint64_t sectors_per_line = 4;
/// A miss in L2 fetches the sector and its neighbour.
constexpr std::uint64_t dram_fetch_bytes = 64;
/// Atomics within so many bytes go to one unit of L2.
constexpr std::uint64_t atomic_range_bytes = 512;
constexpr float dependent_cycles = 5;
constexpr float branch_cycles = 10;
/// What each further wavefront or line of a request adds, as a share of the latency of the first.
constexpr float wavefront_share = 1.0F / 16;

/// Rough latencies in the order of Stall. They only decide which of two paths is the longer.
float rough_cycles(const CriticalPath& path) {
  constexpr std::array<float, 6> latencies = {1, 25, 35, 250, 700, 30};
  return std::inner_product(latencies.begin(), latencies.end(), path.stalls.begin(), 0.0F);
}

void wait_for(CriticalPath& path, const CriticalPath& other) {
  if (rough_cycles(other) > rough_cycles(path)) {
    path = other;
  }
}

CriticalPath after(CriticalPath path, Stall stall, float count = 1) {
  path[stall] += count;
  return path;
}

bool is_uniform(Special special) {
  return special > Special::thread_z && (special < Special::lane || special > Special::lanes_from);
}

/// The addresses of the request's lanes, ascending.
std::span<const Address> sorted_addresses(const WarpRequest& request, Lanes& room) {
  std::size_t count = 0;
  for (const int lane : EachLane(request.lanes)) {
    room[count++] = request.addresses[lane];
  }
  std::ranges::sort(std::span(room).first(count));
  return std::span(room).first(count);
}

/// The most lanes that have one address.
unsigned most_at_one_address(std::span<const Address> sorted) {
  unsigned most = 0;
  unsigned run = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    run = i > 0 && sorted[i] == sorted[i - 1] ? run + 1 : 1;
    most = std::max(most, run);
  }
  return most;
}

}  // namespace

BlockProfiler::BlockProfiler(const Program& program, const SampledBlock& block,
                             std::uint32_t threads, std::uint64_t l1_bytes)
    : program_(program),
      block_(block),
      l1_sectors_(l1_bytes / sector_bytes),
      lowered_(program.code.size()) {
  Scoreboard warp{.registers = std::vector<Operand>(program.registers)};
  for (const SpecialRegister& special : program.specials) {
    warp.registers[special.slot].varies = !is_uniform(special.value);
  }
  warps_.assign((threads + warp_lanes - 1) / warp_lanes, warp);
}

void BlockProfiler::deliver(Scoreboard& warp, const Instruction& instruction,
                            const CriticalPath& ready) const {
  const bool varies =
      instruction.action == Action::atomic || std::ranges::any_of(instruction.in, [&](Slot slot) {
        return slot < program_.registers && warp.registers[slot].varies;
      });
  for (const Slot slot : instruction.out) {
    if (slot != sink_slot) {
      warp.registers[slot] = {ready, varies};
    }
  }
}

void BlockProfiler::issue(std::uint32_t warp_index, std::uint32_t pc, LaneMask lanes) {
  const Instruction& instruction = program_.code[pc];
  Scoreboard& warp = warps_[warp_index];
  if (lowered_[pc].unrolled == 0) {
    lowered_[pc] = {issue_slots(instruction), unroll_factor(program_, pc)};
  }
  const auto [weight, unrolled] = lowered_[pc];
  ++steps_;
  ++warp.steps;
  profile_.instructions += weight;
  warp.earliest[Stall::arithmetic] += weight;
  warp.start = warp.earliest;
  for (const Slot slot : {instruction.guard, instruction.in[0], instruction.in[1],
                          instruction.in[2], instruction.in[3], instruction.in[4]}) {
    if ((slot & constant_flag) == 0) {
      wait_for(warp.start, warp.registers[slot].ready);
    }
  }
  if (weight > 0) {
    wait_for(warp.latest, warp.start);
  }
  if (unrolled > 1 && lanes != 0 && ++warp.iterations % unrolled != 0) {
    return;
  }
  if (instruction.action == Action::branch) {
    warp.earliest = after(instruction.target <= pc ? warp.latest : warp.start, Stall::arithmetic,
                          lanes != 0 ? branch_cycles : 0);
  } else if (lanes == 0) {
    return;
  } else if (instruction.action == Action::fence) {
    warp.earliest = after(warp.latest, instruction.order.block_scope ? Stall::l1 : Stall::l2);
  } else if (instruction.action == Action::barrier) {
    ++profile_.barriers;
  } else if (instruction.action == Action::async &&
             (instruction.async == Async::wait_for_copies ||
              instruction.async == Async::test_phase || instruction.async == Async::test_parity)) {
    wait_for(warp.earliest, copied_);
  } else if (instruction.action == Action::async && instruction.async == Async::cluster_arrive) {
    warp.earliest = after(warp.latest, Stall::l2, 2);  // a fence, then a trip to other SMs
  } else if (instruction.action == Action::collective &&
             instruction.collective != Collective::sync) {
    ++profile_.shared_wavefronts;
    deliver(warp, instruction, after(warp.start, Stall::shared));
  } else {
    deliver(warp, instruction, after(warp.start, Stall::arithmetic, weight * dependent_cycles));
  }
}

void BlockProfiler::access(std::uint32_t warp_index, const WarpRequest& request) {
  const Instruction& instruction = request.instruction;
  Scoreboard& warp = warps_[warp_index];
  if (instruction.deferred) {
    wait_for(copied_, warp.start);
    return;
  }
  wait_for(warp.start, warp.stored);
  const bool global = request.region.space == AddressSpace::global;
  deliver(warp, instruction, global ? access_global(warp, request) : access_shared(warp, request));
  if (instruction.action != Action::load) {
    warp.stored = warp.start;
  } else if (global) {
    const unsigned bytes = global_cost(request.addresses, request.lanes, request.bytes).used_bytes;
    bytes_read_[&request.region] += bytes;
    const Address address = request.addresses[std::countr_zero(request.lanes)];
    if (address - block_.segment_address < block_.segment_bytes) {
      warp.segment_bytes_read += bytes;
      warp.segment_read_at = warp.steps;
    }
  }
}

CriticalPath BlockProfiler::access_shared(Scoreboard& warp, const WarpRequest& request) {
  const Instruction& instruction = request.instruction;
  const ScalarType type = instruction.how.type;
  unsigned wavefronts = shared_cost(request.addresses, request.lanes, request.bytes,
                                    instruction.action == Action::load)
                            .wavefronts;
  unsigned trips = 1;
  // Lanes at one address take turns, unless they only count, which is one instruction.
  const bool counts = !type.is_float() && type.bits == 32 && !instruction.order.observes &&
                      (instruction.in[1] & constant_flag) != 0;
  if (instruction.action == Action::atomic && !counts) {
    Lanes room;
    const unsigned turns = most_at_one_address(sorted_addresses(request, room));
    // For these types, a turn is a loop of a load and a compare-and-swap.
    const bool loops = type.is_float() || type.bits == 64;
    trips = loops ? 2 * turns : 1;
    wavefronts += (loops ? trips : turns) - 1;
    profile_.instructions += loops ? 2 * trips : 0;
  }
  profile_.shared_wavefronts += wavefronts;
  warp.earliest[Stall::shared] += static_cast<float>(wavefronts - 1) * wavefront_share;
  return after(warp.start, Stall::shared,
               static_cast<float>(trips) + static_cast<float>(wavefronts - 1) * wavefront_share);
}

Stall BlockProfiler::touch(std::uint64_t sector, const WarpRequest& request) {
  const Instruction& instruction = request.instruction;
  const auto [entry, is_new] = filled_at_.try_emplace(sector, fills_);
  if (instruction.action != Action::load) {
    profile_.other_bytes += written_.insert(sector).second ? sector_bytes : 0;
    return Stall::l2;
  }
  if (!is_new && fills_ - entry->second < l1_sectors_ && !instruction.order.atomic &&
      !instruction.order.is_volatile) {
    return Stall::l1;
  }
  entry->second = ++fills_;
  if (!is_new || filled_at_.contains(sector ^ 1)) {
    return Stall::l2;
  }
  // Any other buffer was written a moment ago.
  (request.region.is_input ? profile_.input_bytes : profile_.other_bytes) += dram_fetch_bytes;
  return request.region.is_input ? Stall::dram : Stall::l2;
}

CriticalPath BlockProfiler::access_global(Scoreboard& warp, const WarpRequest& request) {
  Lanes room;
  Stall farthest = Stall::l1;
  std::uint64_t last_sector = 0;
  std::uint64_t last_missed = 0;
  float lines = 0;
  for (const Address address : sorted_addresses(request, room)) {
    const std::uint64_t sector = address / sector_bytes;
    const std::uint64_t line = sector / sectors_per_line;
    if (sector == last_sector) {
      continue;
    }
    lines += line != std::exchange(last_sector, sector) / sectors_per_line ? 1.0F : 0.0F;
    const Stall found = touch(sector, request);
    farthest = std::max(farthest, found);
    if (found != Stall::l1 && line != std::exchange(last_missed, line)) {
      ++profile_.l2_lines;
    }
  }
  profile_.l1_lines += lines;
  if (request.instruction.action == Action::atomic) {
    queue_atomics(warp, request);
  }
  warp.earliest[Stall::l1] += (lines - 1) * wavefront_share;
  return after(after(warp.start, farthest), Stall::l1, (lines - 1) * wavefront_share);
}

void BlockProfiler::queue_atomics(const Scoreboard& warp, const WarpRequest& request) {
  const Instruction& instruction = request.instruction;
  const bool is_float = instruction.how.type.is_float();
  // ptxas combines a warp's 32-bit integers first, if it can see that they go to one address.
  const Slot base = instruction.in[0];
  const bool combined = !is_float && instruction.how.type.bits == 32 &&
                        ((base & constant_flag) != 0 || !warp.registers[base].varies);
  Lanes room;
  for (auto left = sorted_addresses(request, room); !left.empty();) {
    const Address first = left.front();
    const auto lanes = std::ranges::count(left, first / sector_bytes,
                                          [](Address address) { return address / sector_bytes; });
    AtomicQueue& queue = profile_.atomics[first / atomic_range_bytes];
    (is_float ? queue.floats : queue.integers) +=
        combined ? 1 : most_at_one_address(left.first(lanes));
    left = left.subspan(lanes);
  }
}

void BlockProfiler::swapped(Address address) {
  ++profile_.atomics[address / atomic_range_bytes].swaps;
}

void BlockProfiler::bulk_copy(std::uint32_t warp_index, const Region& global, std::uint64_t bytes,
                              bool loads) {
  const bool from_input = loads && global.is_input;
  (from_input ? profile_.input_bytes : profile_.other_bytes) += static_cast<double>(bytes);
  profile_.l2_lines += static_cast<double>(bytes) / (sectors_per_line * sector_bytes);
  if (loads) {
    bytes_read_[&global] += bytes;
    wait_for(copied_, after(warps_[warp_index].start, from_input ? Stall::dram : Stall::l2));
  }
}

void BlockProfiler::release_barrier() {
  for (const Scoreboard& warp : warps_) {
    wait_for(profile_.path, warp.latest);
  }
  ++profile_.path[Stall::barrier];
  for (Scoreboard& warp : warps_) {
    warp.earliest = warp.latest = profile_.path;
  }
}

bool BlockProfiler::stop_early(std::uint32_t blocks) {
  if (steps_ < steps_before_stop || bytes_read_.empty()) {
    return false;
  }
  // A buffer that is read twice, as offsets are, seems further along than it is. So of those that
  // the block reads much of, the one that is least far along counts.
  const std::uint64_t most = std::ranges::max(std::views::values(bytes_read_));
  double scale = 1;
  for (const auto& [region, bytes] : bytes_read_) {
    if (4 * bytes >= most) {
      scale = std::max(scale,
                       static_cast<double>(region->size()) / blocks / static_cast<double>(bytes));
    }
  }
  // A warp that has left the longest segment, or has ended, had only a part of it.
  const auto reader = std::ranges::max_element(warps_, {}, &Scoreboard::segment_bytes_read);
  if (2 * reader->segment_read_at >
      std::ranges::max_element(warps_, {}, &Scoreboard::steps)->steps) {
    scale =
        static_cast<double>(block_.segment_bytes) / static_cast<double>(reader->segment_bytes_read);
  }
  profile_.scale = scale >= 2 ? scale : 1;
  return was_stopped();
}

BlockProfile BlockProfiler::finish() && {
  for (const Scoreboard& warp : warps_) {
    wait_for(profile_.path, warp.latest);
  }
  return std::move(profile_);
}

}  // namespace wf::sim
