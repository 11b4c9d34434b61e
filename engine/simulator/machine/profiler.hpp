// Follows one block through the simulator and makes its BlockProfile.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/simulator/machine/profile.hpp"
#include "engine/simulator/machine/region.hpp"

namespace wf::sim {

/// One load, store or atomic of a warp, in shared or in global memory.
struct WarpRequest {
  const Instruction& instruction;
  const Region& region;  // of its first lane
  const Lanes& addresses;
  LaneMask lanes;
  unsigned bytes;  // for each lane
};

/// An instruction starts when its operands are ready, since ptxas moves loads ahead of the
/// arithmetic that does not feed them. Nothing moves across a barrier, or the end of a loop
/// as ptxas unrolls it.
class BlockProfiler {
 public:
  /// `l1_bytes` is the block's share of L1.
  BlockProfiler(const Program& program, const SampledBlock& block, std::uint32_t threads,
                std::uint64_t l1_bytes);

  const SampledBlock& block() const { return block_; }
  bool was_stopped() const { return profile_.scale > 1; }

  /// For every instruction, before it runs. `lanes` are those that its guard lets through.
  void issue(std::uint32_t warp, std::uint32_t pc, LaneMask lanes);
  /// These two follow issue().
  void access(std::uint32_t warp, const WarpRequest& request);
  void bulk_copy(std::uint32_t warp, const Region& global, std::uint64_t bytes, bool loads);
  /// A compare-and-swap has changed this word of global memory.
  void swapped(Address address);
  void release_barrier();

  /// True once the block has run long enough to scale up, and has most of its reading before it.
  bool stop_early(std::uint32_t blocks);

  BlockProfile finish() &&;

 private:
  struct Operand {
    CriticalPath ready;
    bool varies = false;  // between lanes, as far as the compiler can tell
  };
  struct Scoreboard {
    std::vector<Operand> registers;
    CriticalPath earliest;  // at which the next instruction can start
    CriticalPath start;     // of the current one
    CriticalPath latest;    // start of any so far
    CriticalPath stored;    // start of the last store, which a load may not pass
    std::uint64_t steps = 0;
    std::uint64_t segment_bytes_read = 0;
    std::uint64_t segment_read_at = 0;  // the last of its steps that read the longest segment
    unsigned iterations = 0;            // of unrolled loops
  };
  struct Lowered {
    float slots = 0;
    unsigned unrolled = 0;
  };

  void deliver(Scoreboard& warp, const Instruction& instruction, const CriticalPath& ready) const;
  CriticalPath access_shared(Scoreboard& warp, const WarpRequest& request);
  CriticalPath access_global(Scoreboard& warp, const WarpRequest& request);
  /// Returns where the sector is found.
  Stall touch(std::uint64_t sector, const WarpRequest& request);
  void queue_atomics(const Scoreboard& warp, const WarpRequest& request);

  const Program& program_;
  SampledBlock block_;
  std::uint64_t l1_sectors_;
  std::vector<Lowered> lowered_;  // for each instruction, once it has run
  std::vector<Scoreboard> warps_;
  CriticalPath copied_;  // when the asynchronous copies so far are complete
  std::unordered_map<std::uint64_t, std::uint64_t> filled_at_;  // by sector, in fills of L1
  std::unordered_set<std::uint64_t> written_;                   // sectors
  std::uint64_t fills_ = 0;
  std::unordered_map<const Region*, std::uint64_t> bytes_read_;
  std::uint64_t steps_ = 0;
  BlockProfile profile_;
};

}  // namespace wf::sim
