// The state of one launch, and the functions that advance it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/simulator/machine/fault_log.hpp"
#include "engine/simulator/machine/global_access.hpp"
#include "engine/simulator/machine/profiler.hpp"
#include "engine/simulator/machine/recorder.hpp"

namespace wf::sim {

/// Which bytes of one lane's value are undefined, and why.
struct Taint {
  std::uint32_t bytes : 8 = 0;
  CauseId cause : 24 = defined;
};

struct Register {
  Lanes bits{};
  LaneMask undefined = 0;  // the lanes with some undefined byte
  LaneMask unset = 0;      // those of them that were never written, and so have no taint
  std::array<Taint, warp_lanes> taints{};
  std::array<SourceId, warp_lanes> sources{};

  void define(LaneMask lanes) {
    undefined &= ~lanes;
    unset &= ~lanes;
  }
  void set_taint(int lane, Taint taint) {
    define(lane_bit(lane));
    undefined |= taint.bytes != 0 ? lane_bit(lane) : 0;
    taints[lane] = taint;
  }
  void set(int lane, std::uint64_t value, Taint taint, SourceId source) {
    bits[lane] = value;
    set_taint(lane, taint);
    sources[lane] = source;
  }
};

/// Lanes of a warp that are at the same instruction.
struct Path {
  enum class State : std::uint8_t {
    ready,
    yielded,  // spinning, so the other paths go first
    at_barrier,
    at_collective,
  };
  std::uint32_t pc = 0;
  LaneMask lanes = 0;
  State state = State::ready;
  std::uint8_t barrier = 0;
};

struct Warp {
  std::uint32_t index = 0;
  LaneMask live = 0;
  std::vector<Path> paths;
  std::vector<Register> registers;
  /// Rises with each atomic or volatile read, and fast if that finds what the last one found.
  std::uint32_t impatience = 0;
  Address polled_address = 0;
  std::uint64_t polled_value = 0;
};

inline constexpr std::size_t barriers_per_block = 16;

struct Barrier {
  std::uint32_t arrived = 0;
  std::uint32_t expected = 0;                // 0: every thread that has not exited
  std::array<LaneMask, warp_lanes> lanes{};  // of each warp
};

/// Bytes of shared memory that an asynchronous copy has yet to fill.
struct PendingCopy {
  Region* region = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  CauseId cause = defined;
  int line = 0;
  std::uint64_t group = 0;  // of its thread, or the phase of its mbarrier
};

struct ThreadCopies {
  std::vector<PendingCopy> pending;
  std::uint64_t committed = 0;  // groups
};

struct Mbarrier {
  std::int64_t expected = 0;  // arrivals in a phase
  std::int64_t missing = 0;   // of those, in this phase
  std::int64_t bytes = 0;     // that this phase still expects
  std::uint64_t phase = 0;
  std::vector<PendingCopy> copies;
};

struct Block {
  std::uint32_t index = 0;
  std::uint32_t live = 0;
  std::uint32_t interval = 0;
  bool waits_for_others = false;  // a warp of it waits for what another block does
  std::vector<Warp> warps;
  std::vector<Region> shared;
  Region local;  // Program::local_bytes for each thread
  std::array<Barrier, barriers_per_block> barriers{};
  BlockOrder order;
  std::span<Block> cluster;                      // which it is one of
  std::vector<std::uint32_t> cluster_arrivals;   // of each thread
  std::map<std::uint32_t, ThreadCopies> copies;  // by thread
  std::map<Address, Mbarrier> mbarriers;
  BlockProfiler* profiler = nullptr;
};

/// A grid that a kernel has launched.
struct ChildLaunch {
  std::string entry;
  DeviceLaunch config;
  std::vector<std::uint8_t> arguments;
  std::vector<CauseId> causes;  // for each of those bytes
  Site site;
  std::uint32_t depth = 0;           // 0 for a launch by the host
  Knowledge known = 0;               // to the thread that launched it
  std::vector<BlockRange> finished;  // before it starts
  bool follows_sibling = false;      // in its stream
  std::uint32_t waits_from = ~0U;    // the first block of the grids that it waits for
};

/// Thrown when a fault or an unsupported instruction ends the run.
struct Halt {
  std::string unsupported;
};

struct LaunchState {
  const Program& program;
  std::deque<Region>& far_regions;  // by window
  FaultLog& faults;
  Ordering& ordering;
  Recorder* recorder = nullptr;
  std::uint32_t index = 0;
  std::uint32_t blocks = 0;
  std::uint32_t threads = 0;
  std::uint32_t blocks_x = 0;
  std::uint32_t threads_x = 0;
  std::uint32_t blocks_y = 0;
  std::uint32_t threads_y = 0;
  std::uint32_t cluster_blocks = 1;
  std::uint32_t first_block = 0;
  std::uint32_t earlier_blocks = 0;  // of the grids that share its ordering
  const ChildLaunch& origin;
  Address grid_workspace = 0;
  const std::function<void(const GlobalAccess&)>& watch;
  std::uint32_t dynamic_shared_bytes = 0;
  CellFormat shared_format;
  std::uint64_t step_limit = 0;  // instructions in which no block ends, or of all child grids
  /// If there are any, only their blocks run, and races are not looked for.
  std::span<BlockProfiler> sample;

  std::vector<Register> constants;
  std::vector<Counts> counts;  // for each instruction
  std::uint64_t steps = 0;
  std::vector<ChildLaunch> children;
};

/// A warp, with its block and launch.
struct Context {
  LaunchState& launch;
  Block& block;
  Warp& warp;

  const Instruction& instruction(std::uint32_t pc) const { return launch.program.code[pc]; }
  const Register& read(Slot slot) const {
    return (slot & constant_flag) != 0 ? launch.constants[slot ^ constant_flag]
                                       : warp.registers[slot];
  }
  std::uint32_t thread(int lane) const { return warp.index * warp_lanes + lane; }
  Site site(int line, int lane) const { return {line, {block.index, thread(lane)}}; }
  Site site(const Path& path) const {
    return site(instruction(path.pc).line, std::countr_zero(path.lanes));
  }

  /// Of the low `bytes` bytes.
  Taint taint(const Register& value, int lane, int line, unsigned bytes = 8) const;
  /// Reports an undefined value in any of the lanes.
  void require_defined(const Register& value, LaneMask lanes, Use use, int line) const;
  void begin_step(int line, LaneMask lanes, bool barrier = false) const;
};

/// Runs all blocks. Throws Halt.
void run_blocks(LaunchState& launch);

/// Runs the warp's earliest path to the end of its source line. False if no path can run.
bool take_turn(const Context& context);

void compute(const Context& context, const Instruction& instruction, LaneMask lanes);
void access_memory(const Context& context, std::uint32_t pc, LaneMask lanes);
void launch_children(const Context& context, const Instruction& instruction, LaneMask lanes);

/// Where an address lies. The region is null if it is in none, as in a block that has ended.
struct Located {
  Block* block = nullptr;
  Region* region = nullptr;
  Address address = 0;  // as that block's own threads know it
};
Located locate(const Context& context, Address address);

/// Makes the bytes undefined until the copy is waited for.
PendingCopy begin_copy(const Context& context, const Site& site, Region& region,
                       std::uint64_t offset, std::uint64_t bytes);
/// False if the lanes must wait, and then try again.
bool run_async(const Context& context, std::uint32_t pc, LaneMask lanes);

/// Completes every shuffle, vote or __syncwarp at which all its lanes have arrived.
void complete_collectives(const Context& context);
[[noreturn]] void report_stuck_collective(const Context& context, const Path& path);

/// Returns the barrier's number.
std::uint8_t arrive_at_barrier(const Context& context, const Instruction& instruction,
                               LaneMask lanes);
/// Releases every barrier at which all its threads have arrived.
void complete_barriers(LaunchState& launch, Block& block);
/// No warp of the block can run.
[[noreturn]] void report_deadlock(LaunchState& launch, Block& block);

}  // namespace wf::sim
