// Block barriers.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/simulator/machine/launch_state.hpp"

namespace wf::sim {
namespace {

template <typename Visit>
void each_waiting_path(LaunchState& launch, Block& block, std::size_t number, Visit visit) {
  for (Warp& warp : block.warps) {
    for (Path& path : warp.paths) {
      if (path.state == Path::State::at_barrier && path.barrier == number) {
        visit(Context{launch, block, warp}, path);
      }
    }
  }
}

/// Reports threads that wait at different __syncthreads calls. The simulator then releases them, as
/// the hardware does. Threads that have exited are not a fault.
void check_convergence(LaunchState& launch, Block& block, std::size_t number) {
  std::optional<Site> first;
  each_waiting_path(launch, block, number, [&](const Context& context, const Path& path) {
    const Site site = context.site(path);
    first = first.value_or(site);
    if (site.line != first->line && context.instruction(path.pc).aligned) {
      launch.faults.report(
          FaultKind::divergent_barrier, *first,
          fmt::format("waits at a barrier, while thread {} waits at another on line {}",
                      site.thread.thread, site.line),
          &site);
    }
  });
  if (first && block.live < launch.threads) {
    launch.faults.barrier_after_exit(first->line);
  }
}

/// __syncthreads_count, __syncthreads_and and __syncthreads_or.
void reduce_predicates(LaunchState& launch, Block& block, std::size_t number) {
  std::uint32_t threads = 0;
  std::uint32_t ayes = 0;
  Taint taint;
  each_waiting_path(launch, block, number, [&](const Context& context, const Path& path) {
    const Instruction& instruction = context.instruction(path.pc);
    const Register& predicate = context.read(instruction.in[2]);
    for (const int lane : EachLane(instruction.barrier == BarrierKind::sync ? 0 : path.lanes)) {
      ++threads;
      ayes += static_cast<std::uint32_t>(predicate.bits[lane] & 1);
      taint = taint.bytes != 0 ? taint : context.taint(predicate, lane, instruction.line);
    }
  });
  if (threads == 0) {
    return;
  }
  each_waiting_path(launch, block, number, [&](const Context& context, const Path& path) {
    const Instruction& instruction = context.instruction(path.pc);
    const bool holds = instruction.barrier == BarrierKind::all ? ayes == threads : ayes > 0;
    const std::uint64_t value =
        instruction.barrier == BarrierKind::count ? ayes : std::uint32_t{holds};
    for (const int lane : EachLane(path.lanes)) {
      context.warp.registers[instruction.out[0]].set(lane, value, taint, 0);
    }
  });
}

void release(LaunchState& launch, Block& block, std::size_t number) {
  Barrier& barrier = block.barriers[number];
  if (barrier.expected == 0) {
    check_convergence(launch, block, number);
    launch.ordering.barrier(block.order);
  } else {
    launch.ordering.meet(block.order, std::span(barrier.lanes).first(block.warps.size()));
  }
  reduce_predicates(launch, block, number);
  const Warp* previous = nullptr;
  each_waiting_path(launch, block, number, [&](const Context& context, Path& path) {
    if (std::exchange(previous, &context.warp) != &context.warp) {
      ++launch.counts[path.pc].barriers;
      context.begin_step(context.instruction(path.pc).line, barrier.lanes[context.warp.index],
                         true);
    }
    path = {.pc = path.pc + 1, .lanes = path.lanes};
  });
  if (block.profiler != nullptr) {
    block.profiler->release_barrier();
  }
  barrier = {};
  ++block.interval;
}

}  // namespace

std::uint8_t arrive_at_barrier(const Context& context, const Instruction& instruction,
                               LaneMask lanes) {
  const int first = std::countr_zero(lanes);
  const std::size_t number = context.read(instruction.in[0]).bits[first] % barriers_per_block;
  Barrier& barrier = context.block.barriers[number];
  barrier.expected = static_cast<std::uint32_t>(context.read(instruction.in[1]).bits[first]);
  barrier.arrived += std::popcount(lanes);
  barrier.lanes[context.warp.index] |= lanes;
  return static_cast<std::uint8_t>(number);
}

void complete_barriers(LaunchState& launch, Block& block) {
  for (std::size_t number = 0; number < barriers_per_block; ++number) {
    const Barrier& barrier = block.barriers[number];
    if (barrier.arrived != 0 &&
        barrier.arrived >= (barrier.expected != 0 ? barrier.expected : block.live)) {
      release(launch, block, number);
    }
  }
}

void report_deadlock(LaunchState& launch, Block& block) {
  for (Warp& warp : block.warps) {
    const auto stuck = std::ranges::find(warp.paths, Path::State::at_collective, &Path::state);
    if (stuck != warp.paths.end()) {
      report_stuck_collective({launch, block, warp}, *stuck);
    }
  }
  Warp& warp = *std::ranges::find_if(block.warps, [](const Warp& each) { return each.live != 0; });
  const Barrier& barrier = block.barriers[warp.paths.front().barrier];
  launch.faults.report(
      FaultKind::divergent_barrier, Context{launch, block, warp}.site(warp.paths.front()),
      fmt::format("waits forever at a barrier that only {} of {} threads reach", barrier.arrived,
                  barrier.expected != 0 ? barrier.expected : block.live));
  throw Halt{};
}

}  // namespace wf::sim
