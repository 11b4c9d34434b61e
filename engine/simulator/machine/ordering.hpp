// Which memory accesses of one launch and its child grids are ordered before which others.
//
// The simulator runs one instruction at a time, so one clock can stamp every access. What a thread
// knows is then a set of facts of the form "all that these threads did until that time". Barriers
// and whole-warp syncs are one number each. Knowledge that travels through atomics is a graph in
// which a union costs one node, and which is searched only when the numbers do not settle a case.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/simulator/program/program.hpp"

namespace wf::sim {

using Time = std::uint32_t;

/// A node of the graph; 0 knows nothing.
using Knowledge = std::uint32_t;

struct Stamp {
  Time time = 0;  // 0: no access
  std::uint32_t block : 22 = 0;
  std::uint32_t thread : 10 = 0;
  std::uint32_t line : 28 = 0;
  bool atomic : 1 = false;
  bool block_scope : 1 = false;
  /// Several lanes stored the same value at once, so it counts as the own store of each.
  bool in_unison : 1 = false;
};

inline constexpr std::uint64_t max_blocks = std::uint64_t{1} << 22;

/// What a thread knows at one moment.
struct Snapshot {
  Time time = 0;
  Time block_time = 0;  // of all threads of the block
  Time warp_time = 0;   // of all lanes of the warp
  std::uint32_t block = 0;
  std::uint32_t warp = 0;
  LaneMask lanes = 0;  // whose accesses are known until `time`
  std::array<Knowledge, 2> inherited{};

  bool covers(const Stamp& stamp) const;
};

struct ThreadOrder {
  Knowledge acquired = 0;
  /// As of the latest fence, of any scope and of the device's.
  Snapshot for_block;
  Snapshot for_device;
};

struct BlockRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

struct BlockOrder {
  std::uint32_t block = 0;  // child grids go on counting after their parent
  Time barrier_time = 0;
  Knowledge acquired = 0;
  std::span<const BlockRange> finished;  // before its grid started
  std::vector<Time> warp_times;
  std::vector<ThreadOrder> threads;
  bool threads_acquired = false;  // since the last barrier

  void reset(std::uint32_t index, std::uint32_t thread_count);
};

class Ordering {
 public:
  Time now() const { return clock_; }
  Time tick() { return ++clock_; }

  /// Whether `earlier` is ordered before what this thread does now.
  bool precedes(const Stamp& earlier, const BlockOrder& block, std::uint32_t thread);

  /// All that is ordered before what this thread does now.
  Knowledge known_to(const BlockOrder& block, std::uint32_t thread);
  Knowledge join(Knowledge a, Knowledge b);

  void barrier(BlockOrder& block);
  /// Among some lanes of some warps: `lanes` has a mask for each warp of the block.
  void meet(BlockOrder& block, std::span<const LaneMask> lanes);
  void sync_warp(BlockOrder& block, std::uint32_t warp, LaneMask lanes);
  /// A shuffle or vote orders none of the lanes' own accesses, but it is how one lane tells the
  /// others what it saw in an atomic. Cooperative groups rely on that.
  void share_acquired(BlockOrder& block, std::uint32_t warp, LaneMask lanes);
  void fence(BlockOrder& block, std::uint32_t thread, bool block_scope) const;
  /// An atomic access, which passes knowledge through its address.
  void exchange(BlockOrder& block, std::uint32_t thread, Address address, const MemoryOrder& order,
                bool writes);

  /// Only a kernel that never ends comes near this.
  bool exhausted() const { return nodes_.size() > max_nodes || clock_ > max_time; }

 private:
  static constexpr std::size_t max_nodes = std::size_t{1} << 24;
  static constexpr Time max_time = 0xf0000000;

  struct Channel {
    Knowledge for_device = 0;
    std::unordered_map<std::uint32_t, Knowledge> for_block;
  };
  using Facts = std::unordered_map<std::uint32_t, std::vector<Knowledge>>;  // by block

  Snapshot snapshot(const BlockOrder& block, std::uint32_t warp, LaneMask lanes) const;
  Knowledge add(const Snapshot& snapshot);
  Knowledge gather(const BlockOrder& block, std::uint32_t warp, LaneMask lanes);
  bool knows(Knowledge root, const Stamp& stamp);
  const Facts& facts_of(Knowledge root);
  /// Extends `knowing`, which says for each node whether it knows of that access.
  bool scan_to(Knowledge root, const Stamp& stamp, std::vector<bool>& knowing) const;

  Time clock_ = 0;
  std::vector<Snapshot> nodes_{1};
  std::unordered_map<Address, Channel> channels_;
  std::unordered_map<Knowledge, Facts> facts_;
  std::map<std::pair<Time, std::uint32_t>, std::vector<bool>> scans_;  // by time and thread
};

}  // namespace wf::sim
