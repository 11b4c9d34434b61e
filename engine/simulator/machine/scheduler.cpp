// Starts blocks and gives their warps turns. Clusters, most of which are one block, run one after
// another, which keeps memory small; more are started only while those spin on global memory.
#include <algorithm>
#include <list>

#include <fmt/core.h>

#include "engine/simulator/machine/launch_state.hpp"

namespace wf::sim {
namespace {

constexpr std::uint64_t resident_bytes = std::uint64_t{512} << 20;

std::uint64_t special_value(const Context& context, Special special, int lane) {
  const std::uint64_t below = low_bits(lane);
  const LaunchState& launch = context.launch;
  switch (special) {
    case Special::thread_x:
      return context.thread(lane) % launch.threads_x;
    case Special::thread_y:
      return context.thread(lane) / launch.threads_x % launch.threads_y;
    case Special::thread_z:
      return context.thread(lane) / launch.threads_x / launch.threads_y;
    case Special::threads_x:
      return launch.threads_x;
    case Special::threads_y:
      return launch.threads_y;
    case Special::threads_z:
      return launch.threads / launch.threads_x / launch.threads_y;
    case Special::block_x:
      return context.block.index % launch.blocks_x;
    case Special::block_y:
      return context.block.index / launch.blocks_x % launch.blocks_y;
    case Special::block_z:
      return context.block.index / launch.blocks_x / launch.blocks_y;
    case Special::blocks_x:
      return launch.blocks_x;
    case Special::blocks_y:
      return launch.blocks_y;
    case Special::blocks_z:
      return launch.blocks / launch.blocks_x / launch.blocks_y;
    case Special::cluster:
      return context.block.index / launch.cluster_blocks;
    case Special::clusters:
      return launch.blocks / launch.cluster_blocks;
    case Special::cluster_rank:
      return context.block.index % launch.cluster_blocks;
    case Special::cluster_blocks:
      return launch.cluster_blocks;
    case Special::grid_workspace_high:
      return launch.grid_workspace >> 32;
    case Special::grid_workspace_low:
      return launch.grid_workspace & low_bits(32);
    case Special::lane:
      return lane;
    case Special::warp:
      return context.warp.index;
    case Special::lanes_equal:
      return lane_bit(lane);
    case Special::lanes_below:
      return below;
    case Special::lanes_up_to:
      return below | lane_bit(lane);
    case Special::lanes_above:
      return ~(below | lane_bit(lane));
    case Special::lanes_from:
      return ~below;
    case Special::dynamic_shared_bytes:
      break;
  }
  return launch.dynamic_shared_bytes;
}

void start_warp(const Context& context) {
  const LaunchState& launch = context.launch;
  Warp& warp = context.warp;
  warp.live = static_cast<LaneMask>(low_bits(launch.threads - context.thread(0)));
  warp.paths.assign(1, {.lanes = warp.live});
  warp.impatience = 0;
  warp.registers.resize(launch.program.registers);
  for (Register& each : warp.registers) {
    each.undefined = each.unset = all_lanes;
    if (launch.recorder != nullptr) {
      each.sources = {};
    }
  }
  for (const SpecialRegister& special : launch.program.specials) {
    for (int lane = 0; lane < warp_lanes; ++lane) {
      warp.registers[special.slot].bits[lane] = special_value(context, special.value, lane);
    }
    warp.registers[special.slot].define(all_lanes);
  }
}

/// Starts a block, reusing the memory of a finished one.
void start_block(LaunchState& launch, Block& block, std::uint32_t place) {
  const Program& program = launch.program;
  const bool with_sources = launch.recorder != nullptr;
  block.profiler = launch.sample.empty() ? nullptr : &launch.sample[place];
  block.index = launch.sample.empty() ? place : block.profiler->block().index;
  block.live = launch.threads;
  block.interval = 0;
  block.barriers = {};
  block.cluster_arrivals.assign(launch.threads, 0);
  block.copies.clear();
  block.mbarriers.clear();
  block.order.reset(launch.earlier_blocks + block.index, launch.threads);
  block.order.acquired = launch.origin.known;
  block.order.finished = launch.origin.finished;
  block.shared.resize(program.shared.size());
  for (std::size_t i = 0; i < program.shared.size(); ++i) {
    const SharedVariable& variable = program.shared[i];
    Region& region = block.shared[i];
    region.name = variable.name;
    region.space = AddressSpace::shared;
    region.base = near_address(first_shared_window + i);
    region.format = variable.reserved ? CellFormat{} : launch.shared_format;
    region.reset(variable.dynamic ? launch.dynamic_shared_bytes : variable.bytes, variable.reserved,
                 with_sources);
  }
  block.local.name = "memory";
  block.local.space = AddressSpace::local;
  block.local.base = near_address(local_window);
  block.local.reset(std::uint64_t{program.local_bytes} * launch.threads, false, with_sources);
  block.warps.resize(block.order.warp_times.size());
  for (std::uint32_t i = 0; i < block.warps.size(); ++i) {
    block.warps[i].index = i;
    start_warp({launch, block, block.warps[i]});
  }
}

[[noreturn]] void report_step_limit(LaunchState& launch, Block& block) {
  if (launch.origin.depth != 0) {
    throw Halt{"the kernels that it launches run for too long"};
  }
  if (launch.program.reads_clock) {
    throw Halt{"it may be waiting for clock(), which the simulator does not advance"};
  }
  // The lanes that are earliest in the code are the ones that are looping.
  std::optional<Site> site;
  std::uint32_t least_rank = ~0U;
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      const std::uint32_t rank =
          path.state <= Path::State::yielded ? launch.program.code[path.pc].rank : ~0U;
      if (!site || rank < least_rank) {
        least_rank = rank;
        site = Context{launch, block, warp}.site(path);
      }
    }
  }
  launch.faults.report(FaultKind::step_limit, site.value_or(Site{}),
                       fmt::format("is still running after {} instructions in which no block "
                                   "ended, so the kernel may never end",
                                   launch.steps));
  throw Halt{};
}

/// Runs a block until it ends or waits for another block.
void run_block(LaunchState& launch, Block& block) {
  block.waits_for_others = false;
  while (block.live != 0 && !block.waits_for_others) {
    if (launch.steps > launch.step_limit || launch.ordering.exhausted()) {
      report_step_limit(launch, block);
    }
    bool progress = false;
    for (Warp& warp : block.warps) {
      progress |= take_turn({launch, block, warp});
    }
    if (!progress) {
      report_deadlock(launch, block);
    }
    // A block that was stopped early will never do what another waits for.
    if (block.profiler != nullptr && block.live != 0 &&
        (block.profiler->stop_early(launch.blocks) ||
         (block.waits_for_others &&
          std::ranges::any_of(launch.sample, &BlockProfiler::was_stopped)))) {
      block.live = 0;
    }
  }
}

/// Runs a cluster. Returns true when it ends, and false after its blocks have waited many times.
bool run_cluster(LaunchState& launch, std::span<Block> cluster) {
  const auto ended = [&] {
    return std::ranges::all_of(cluster, [](const Block& block) { return block.live == 0; });
  };
  for (std::size_t rounds = cluster.size() > 1 ? 256 : 1; rounds > 0 && !ended(); --rounds) {
    for (Block& block : cluster) {
      run_block(launch, block);
    }
  }
  return ended();
}

std::uint64_t max_resident_clusters(const LaunchState& launch) {
  // A byte of memory has a cause, a source and its share of an access history.
  constexpr std::uint64_t overhead = 16;
  std::uint64_t memory =
      std::uint64_t{launch.program.local_bytes} * launch.threads + launch.dynamic_shared_bytes;
  for (const SharedVariable& variable : launch.program.shared) {
    memory += variable.bytes;
  }
  const std::uint64_t warps = launch.threads / warp_lanes + 1;
  const std::uint64_t bytes =
      sizeof(Block) + overhead * memory +
      warps * (launch.program.registers * sizeof(Register) + warp_lanes * sizeof(ThreadOrder));
  return std::max<std::uint64_t>(resident_bytes / bytes / launch.cluster_blocks, 1);
}

}  // namespace

void run_blocks(LaunchState& launch) {
  launch.counts.resize(launch.program.code.size());
  for (const std::uint64_t bits : launch.program.constants) {
    launch.constants.emplace_back().bits.fill(bits);
  }
  const std::uint64_t max_resident = max_resident_clusters(launch);
  std::list<std::vector<Block>> resident;
  std::list<std::vector<Block>> spare;
  std::uint32_t started = launch.first_block;
  const std::size_t end = launch.sample.empty() ? launch.blocks : launch.sample.size();
  while (started < end || !resident.empty()) {
    // Doubling, so that a grid that waits for its last block is not run quadratically often.
    const std::uint64_t wanted = std::clamp<std::uint64_t>(2 * resident.size(), 1, max_resident);
    while (started < end && resident.size() < wanted) {
      if (spare.empty()) {
        spare.emplace_back(launch.cluster_blocks);
      }
      resident.splice(resident.end(), spare, spare.begin());
      for (Block& block : resident.back()) {
        block.cluster = resident.back();
        start_block(launch, block, started++);
      }
    }
    for (auto cluster = resident.begin(); cluster != resident.end();) {
      const auto current = cluster++;
      if (run_cluster(launch, *current)) {
        launch.steps = launch.origin.depth == 0 ? 0 : launch.steps;
        spare.splice(spare.begin(), resident, current);
      }
    }
  }
}

}  // namespace wf::sim
