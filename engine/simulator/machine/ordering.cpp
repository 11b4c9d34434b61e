#include "engine/simulator/machine/ordering.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace wf::sim {
namespace {

constexpr std::size_t short_search = 32;
constexpr std::size_t max_indexed_roots = 64;

}  // namespace

bool Snapshot::covers(const Stamp& stamp) const {
  if (stamp.block != block) {
    return false;
  }
  const bool own_lane =
      stamp.in_unison ? lanes != 0 : (lanes >> stamp.thread % warp_lanes & 1) != 0;
  return stamp.time <= block_time || (stamp.thread / std::uint32_t{warp_lanes} == warp &&
                                      stamp.time <= (own_lane ? time : warp_time));
}

void BlockOrder::reset(std::uint32_t index, std::uint32_t thread_count) {
  block = index;
  barrier_time = 0;
  acquired = 0;
  threads_acquired = false;
  warp_times.assign((thread_count + warp_lanes - 1) / warp_lanes, 0);
  threads.assign(warp_times.size() * warp_lanes, {});
}

Snapshot Ordering::snapshot(const BlockOrder& block, std::uint32_t warp, LaneMask lanes) const {
  return {.time = clock_,
          .block_time = block.barrier_time,
          .warp_time = block.warp_times[warp],
          .block = block.block,
          .warp = warp,
          .lanes = lanes,
          .inherited = {block.acquired, 0}};
}

Knowledge Ordering::add(const Snapshot& snapshot) {
  nodes_.push_back(snapshot);
  return static_cast<Knowledge>(nodes_.size() - 1);
}

Knowledge Ordering::join(Knowledge a, Knowledge b) {
  const auto [older, newer] = std::minmax(a, b);
  if (older == 0 || a == b || std::ranges::count(nodes_[newer].inherited, older) > 0) {
    return newer;
  }
  return add({.time = std::max(nodes_[a].time, nodes_[b].time), .inherited = {a, b}});
}

Knowledge Ordering::gather(const BlockOrder& block, std::uint32_t warp, LaneMask lanes) {
  Knowledge all = 0;
  Knowledge previous = 0;
  for (const int lane : EachLane(lanes)) {
    const Knowledge own = block.threads[warp * warp_lanes + lane].acquired;
    all = own == previous ? all : join(all, own);
    previous = own;
  }
  return all;
}

bool Ordering::precedes(const Stamp& earlier, const BlockOrder& block, std::uint32_t thread) {
  return snapshot(block, thread / warp_lanes, lane_bit(static_cast<int>(thread % warp_lanes)))
             .covers(earlier) ||
         knows(block.threads[thread].acquired, earlier) || knows(block.acquired, earlier) ||
         std::ranges::any_of(block.finished, [&](BlockRange each) {
           return each.first <= earlier.block && earlier.block < each.end;
         });
}

Knowledge Ordering::known_to(const BlockOrder& block, std::uint32_t thread) {
  Snapshot known =
      snapshot(block, thread / warp_lanes, lane_bit(static_cast<int>(thread % warp_lanes)));
  known.inherited[1] = block.threads[thread].acquired;
  return add(known);
}

bool Ordering::knows(Knowledge root, const Stamp& stamp) {
  // A node is never older than what it inherits, so the search can stop at the stamp's time.
  std::array<Knowledge, short_search + 2> pending{root};
  std::size_t count = 1;
  for (std::size_t visited = 0; count > 0 && visited < short_search; ++visited) {
    const Snapshot& node = nodes_[pending[--count]];
    if (node.time < stamp.time) {
      continue;
    }
    if (node.covers(stamp)) {
      return true;
    }
    pending[count++] = node.inherited[0];
    pending[count++] = node.inherited[1];
  }
  if (count == 0) {
    return false;
  }
  // An index serves many questions to one root, and a scan the same question from many roots.
  if (!facts_.contains(root)) {
    if (scans_.size() > max_indexed_roots) {
      scans_.clear();
    }
    const auto [scan, is_new] = scans_.try_emplace({stamp.time, std::uint32_t{stamp.thread}});
    if (!is_new) {
      return scan_to(root, stamp, scan->second);
    }
  }
  const Facts& facts = facts_of(root);
  const auto about = facts.find(stamp.block);
  return about != facts.end() &&
         std::ranges::any_of(about->second, [&](Knowledge id) { return nodes_[id].covers(stamp); });
}

bool Ordering::scan_to(Knowledge root, const Stamp& stamp, std::vector<bool>& knowing) const {
  knowing.resize(std::max<std::size_t>(knowing.size(), 1));
  while (knowing.size() <= root) {
    const Snapshot& node = nodes_[knowing.size()];
    knowing.push_back(knowing[node.inherited[0]] || knowing[node.inherited[1]] ||
                      (node.lanes != 0 && node.covers(stamp)));
  }
  return knowing[root];
}

const Ordering::Facts& Ordering::facts_of(Knowledge root) {
  if (const auto known = facts_.find(root); known != facts_.end()) {
    return known->second;
  }
  if (facts_.size() == max_indexed_roots) {
    facts_.clear();
  }
  Facts& facts = facts_[root];
  std::unordered_set<Knowledge> seen = {0, root};
  for (std::vector<Knowledge> pending = {root}; !pending.empty();) {
    const Knowledge id = pending.back();
    pending.pop_back();
    if (nodes_[id].lanes != 0) {
      facts[nodes_[id].block].push_back(id);
    }
    for (const Knowledge part : nodes_[id].inherited) {
      if (seen.insert(part).second) {
        pending.push_back(part);
      }
    }
  }
  return facts;
}

void Ordering::barrier(BlockOrder& block) {
  block.barrier_time = clock_;
  if (!std::exchange(block.threads_acquired, false)) {
    return;
  }
  for (std::uint32_t warp = 0; warp < block.warp_times.size(); ++warp) {
    block.acquired = join(block.acquired, gather(block, warp, all_lanes));
  }
  for (ThreadOrder& thread : block.threads) {
    thread.acquired = 0;
  }
}

void Ordering::meet(BlockOrder& block, std::span<const LaneMask> lanes) {
  Knowledge all = 0;
  for (std::uint32_t warp = 0; warp < lanes.size(); ++warp) {
    if (lanes[warp] != 0) {
      Snapshot known = snapshot(block, warp, lanes[warp]);
      known.inherited = {all, gather(block, warp, lanes[warp])};
      all = add(known);
    }
  }
  for (std::uint32_t warp = 0; warp < lanes.size(); ++warp) {
    for (const int lane : EachLane(lanes[warp])) {
      block.threads[warp * warp_lanes + lane].acquired = all;
    }
  }
  block.threads_acquired = true;
}

void Ordering::sync_warp(BlockOrder& block, std::uint32_t warp, LaneMask lanes) {
  if (lanes == all_lanes) {
    block.warp_times[warp] = clock_;
    share_acquired(block, warp, lanes);
    return;
  }
  std::array<LaneMask, warp_lanes> masks{};
  masks.at(warp) = lanes;
  meet(block, std::span(masks).first(warp + 1));
}

void Ordering::share_acquired(BlockOrder& block, std::uint32_t warp, LaneMask lanes) {
  if (block.threads_acquired) {
    const Knowledge all = gather(block, warp, lanes);
    for (const int lane : EachLane(lanes)) {
      block.threads[warp * warp_lanes + lane].acquired = all;
    }
  }
}

void Ordering::fence(BlockOrder& block, std::uint32_t thread, bool block_scope) const {
  ThreadOrder& own = block.threads[thread];
  own.for_block =
      snapshot(block, thread / warp_lanes, lane_bit(static_cast<int>(thread % warp_lanes)));
  own.for_block.inherited[1] = own.acquired;
  if (!block_scope) {
    own.for_device = own.for_block;
  }
}

void Ordering::exchange(BlockOrder& block, std::uint32_t thread, Address address,
                        const MemoryOrder& order, bool writes) {
  ThreadOrder& own = block.threads[thread];
  if (const auto found = channels_.find(address); order.observes && found != channels_.end()) {
    const auto near = found->second.for_block.find(block.block);
    own.acquired = join(own.acquired, found->second.for_device);
    own.acquired = join(own.acquired, near == found->second.for_block.end() ? 0 : near->second);
    block.threads_acquired = true;
  }
  if (!writes) {
    return;
  }
  // Unlike a fence, a release serves this one access only.
  const ThreadOrder before = own;
  if (order.release) {
    fence(block, thread, order.block_scope);
  }
  const bool in_shared = address >> far_window_bits == 0;
  const bool to_device = own.for_device.lanes != 0 && !in_shared && !order.block_scope;
  if (to_device) {
    Knowledge& known = channels_[address].for_device;
    known = join(known, add(own.for_device));
  }
  if (own.for_block.lanes != 0 && (!to_device || own.for_block.time != own.for_device.time)) {
    Knowledge& known = channels_[address].for_block[block.block];
    known = join(known, add(own.for_block));
  }
  own = before;
}

}  // namespace wf::sim
