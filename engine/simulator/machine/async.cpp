// Asynchronous copies, mbarriers and the barrier of a cluster. A copy moves its bytes at once, but
// they stay undefined until it is waited for, so a missing wait shows as a fault.
#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "engine/simulator/machine/launch_state.hpp"

namespace wf::sim {
namespace {

constexpr std::uint64_t bulk_unit = 16;
constexpr std::uint32_t impatience_at_closed_barrier = 256;

/// These barriers order accesses as atomics do. Each uses a made-up address outside all memory.
Address channel_of(const Block& block, Address address) {
  return Address{1} << 63 | Address{block.index} << 32 | address;
}

void end_copy(const PendingCopy& copy) {
  const auto causes = std::span(copy.region->causes).subspan(copy.offset, copy.bytes);
  std::ranges::replace(causes, copy.cause, defined);
}

/// One instruction of one lane.
class AsyncStep {
 public:
  AsyncStep(const Context& context, std::uint32_t pc, int lane)
      : context_(context),
        launch_(context.launch),
        instruction_(context.instruction(pc)),
        counts_(launch_.counts[pc]),
        lane_(lane),
        thread_(context.thread(lane)),
        site_(context.site(instruction_.line, lane)) {}

  void run() {
    const Address cluster_channel = channel_of(context_.block.cluster.front(), 0);
    switch (instruction_.async) {
      case Async::commit_copies:
        ++context_.block.copies[thread_].committed;
        break;
      case Async::wait_for_copies:
        wait_for_copies();
        break;
      case Async::bulk_copy:
        bulk_copy();
        break;
      case Async::init:
        init();
        break;
      case Async::track_copies:
        track(std::exchange(context_.block.copies[thread_].pending, {}));
        [[fallthrough]];
      case Async::arrive:
      case Async::arrive_and_drop:
        arrive(count(1), count(2));
        break;
      case Async::test_phase:
      case Async::test_parity:
        test();
        break;
      case Async::cluster_arrive:
        ++context_.block.cluster_arrivals[thread_];
        if (instruction_.order.release) {
          release(cluster_channel);
        }
        break;
      case Async::cluster_wait:
        acquire(cluster_channel);
        break;
    }
  }

 private:
  std::uint64_t operand(int index) const {
    return context_.read(instruction_.in[index]).bits[lane_];
  }
  std::int64_t count(int index) const { return static_cast<std::uint32_t>(operand(index)); }

  /// A shared-memory address has 32 bits, and the upper bits are ignored.
  Located place(int index) const {
    const Located far = locate(context_, operand(index));
    return far.region != nullptr ? far : locate(context_, operand(index) & low_bits(32));
  }

  void release(Address channel) const {
    launch_.ordering.exchange(context_.block.order, thread_, channel, {.release = true}, true);
  }
  void acquire(Address channel) const {
    launch_.ordering.exchange(context_.block.order, thread_, channel, {.observes = true}, false);
  }

  [[noreturn]] void fail(FaultKind kind, std::string_view does) const {
    launch_.faults.report(kind, site_, does);
    throw Halt{};
  }

  Address channel() const { return channel_of(*place(0).block, place(0).address); }

  Mbarrier& mbarrier() const {
    const Located at = place(0);
    const auto found = at.block->mbarriers.find(at.address);
    if (found == at.block->mbarriers.end()) {
      fail(FaultKind::uninitialized, "uses an mbarrier that nothing has initialised");
    }
    return found->second;
  }

  void init() const {
    const Located at = place(0);
    if (at.region == nullptr || at.region->space != AddressSpace::shared) {
      fail(FaultKind::out_of_bounds, "initialises an mbarrier that is not in shared memory");
    }
    at.block->mbarriers[at.address] = {.expected = count(1), .missing = count(1)};
  }

  void arrive(std::int64_t arrivals, std::int64_t bytes) const {
    Mbarrier& barrier = mbarrier();
    context_.warp.registers[instruction_.out[0]].set(lane_, barrier.phase, {}, 0);
    release(channel());
    barrier.expected -= instruction_.async == Async::arrive_and_drop ? arrivals : 0;
    barrier.missing -= arrivals;
    barrier.bytes += bytes;
    if (barrier.missing <= 0 && barrier.bytes == 0) {
      barrier.missing = barrier.expected;
      ++barrier.phase;
    }
  }

  void track(const std::vector<PendingCopy>& copies) const {
    Mbarrier& barrier = mbarrier();
    for (const PendingCopy& copy : copies) {
      barrier.copies.emplace_back(copy).group = barrier.phase;
    }
  }

  void test() const {
    Mbarrier& barrier = mbarrier();
    const bool ended = instruction_.async == Async::test_parity
                           ? (barrier.phase ^ operand(1)) % 2 != 0
                           : barrier.phase != operand(1);
    context_.warp.registers[instruction_.out[0]].set(lane_, ended ? 1 : 0, {}, 0);
    if (!ended) {
      context_.warp.impatience += impatience_at_closed_barrier;
      return;
    }
    acquire(channel());
    std::erase_if(barrier.copies, [&](const PendingCopy& copy) {
      if (copy.group < barrier.phase) {
        end_copy(copy);
      }
      return copy.group < barrier.phase;
    });
  }

  void check_races(Region& region, std::uint64_t offset, std::uint64_t bytes, bool writes,
                   int line) const {
    if (context_.block.profiler != nullptr) {
      return;
    }
    const Access access{.stamp = {.time = launch_.ordering.tick(),
                                  .block = context_.block.index & 0x3fffff,
                                  .thread = thread_ & 0x3ff,
                                  .line = static_cast<std::uint32_t>(line) & 0xfffffff},
                        .writes = writes,
                        .lanes = lane_bit(lane_)};
    const auto step = static_cast<unsigned>(std::min(bytes, bulk_unit));
    for (std::uint64_t at = offset; at < offset + bytes; at += step) {
      if (const auto conflict = region.history.record(at + region.base % sector_bytes, step, access,
                                                      launch_.ordering, context_.block.order)) {
        launch_.faults.race({line, site_.thread}, access, *conflict,
                            {&region, static_cast<std::int64_t>(at)});
      }
    }
  }

  /// The write may come as late as the wait, so other threads need a barrier after that.
  void wait_for_copies() const {
    ThreadCopies& copies = context_.block.copies[thread_];
    std::erase_if(copies.pending, [&](const PendingCopy& copy) {
      const bool due = copy.group + count(1) < copies.committed;
      if (due) {
        end_copy(copy);
        check_races(*copy.region, copy.offset, copy.bytes, true, copy.line);
      }
      return due;
    });
  }

  /// One end of a bulk copy. Empty, after a fault, if it is not in bounds and aligned.
  std::optional<std::uint64_t> checked_offset(const Located& at, bool writes) const {
    const auto bytes = static_cast<unsigned>(count(3));
    if (at.region == nullptr || !at.region->is_traced()) {
      fail(FaultKind::out_of_bounds, "copies at an address that is in no buffer");
    }
    const std::uint64_t offset = at.address - at.region->base;
    const std::uint64_t size = at.region->size();
    const Place place{at.region, static_cast<std::int64_t>(offset)};
    if (launch_.watch && at.region->space == AddressSpace::global) {
      launch_.watch({writes ? GlobalAccess::Kind::store : GlobalAccess::Kind::load, at.region->name,
                     size, place.offset, bytes, context_.block.index});
    }
    if (offset > size || size - offset < bytes) {
      launch_.faults.out_of_bounds(site_, writes, bytes, at.region->format.bytes, place);
    } else if (at.address % bulk_unit != 0 || bytes % bulk_unit != 0) {
      launch_.faults.report(FaultKind::misaligned, site_,
                            fmt::format("makes a bulk copy of {} bytes, but its size and both its "
                                        "addresses must be multiples of 16",
                                        bytes));
    } else {
      check_races(*at.region, offset, bytes, writes, instruction_.line);
      if (context_.block.profiler != nullptr && at.region->space == AddressSpace::global) {
        context_.block.profiler->bulk_copy(context_.warp.index, *at.region, bytes, !writes);
      }
      return at.region->stored_at(offset, bytes);
    }
    return std::nullopt;
  }

  void bulk_copy() const {
    const Located to = place(1);
    const Located from = place(2);
    const auto bytes = static_cast<std::uint64_t>(count(3));
    const bool signals = instruction_.in[0] != zero_slot;
    const auto source = checked_offset(from, false);
    const auto target = checked_offset(to, true);
    if (source && target) {
      const auto copy = [&](auto member) {
        std::ranges::copy(std::span(from.region->*member).subspan(*source, bytes),
                          (to.region->*member).data() + *target);
      };
      from.region->causes.resize(from.region->data.size(), defined);
      to.region->causes.resize(to.region->data.size(), defined);
      copy(&Region::data);
      copy(&Region::causes);
      if (launch_.recorder != nullptr) {
        copy(&Region::sources);
      }
      if (from.region->space == AddressSpace::global) {
        ++counts_.global_load_requests;
        counts_.global_load_bytes += bytes;
        counts_.global_load_sectors +=
            (from.address % sector_bytes + bytes + sector_bytes - 1) / sector_bytes;
      }
      if (signals) {
        track({begin_copy(context_, site_, *to.region, *target, bytes)});
      }
    }
    if (signals) {
      arrive(0, -count(3));
    }
  }

  const Context& context_;
  LaunchState& launch_;
  const Instruction& instruction_;
  Counts& counts_;
  int lane_;
  std::uint32_t thread_;
  Site site_;
};

/// Whether every thread of the cluster that has not exited has arrived as often as this one.
bool cluster_has_arrived(const Context& context, int lane) {
  const std::uint32_t arrivals = context.block.cluster_arrivals[context.thread(lane)];
  for (const Block& block : context.block.cluster) {
    for (const Warp& warp : block.warps) {
      for (const int other : EachLane(warp.live)) {
        if (block.cluster_arrivals[warp.index * warp_lanes + other] < arrivals) {
          return false;
        }
      }
    }
  }
  return true;
}

}  // namespace

PendingCopy begin_copy(const Context& context, const Site& site, Region& region,
                       std::uint64_t offset, std::uint64_t bytes) {
  const CauseId cause =
      context.launch.faults.unfinished_copy(site, {&region, static_cast<std::int64_t>(offset)});
  region.causes.resize(region.data.size(), defined);
  std::ranges::replace(std::span(region.causes).subspan(offset, bytes), defined, cause);
  return {&region, offset, bytes, cause, site.line};
}

bool run_async(const Context& context, std::uint32_t pc, LaneMask lanes) {
  if (context.instruction(pc).async == Async::cluster_wait &&
      !cluster_has_arrived(context, std::countr_zero(lanes))) {
    return false;
  }
  for (const int lane : EachLane(lanes)) {
    AsyncStep(context, pc, lane).run();
  }
  return true;
}

}  // namespace wf::sim
