// Loads, stores and atomics: where they land, what they cost, and what can be wrong with them.
#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "engine/simulator/machine/access_cost.hpp"
#include "engine/simulator/machine/launch_state.hpp"

namespace wf::sim {
namespace {

static_assert(std::endian::native == std::endian::little, "memory is copied as the GPU has it");

constexpr std::uint32_t impatience_at_no_change = 256;

/// One instruction of one warp. A lane whose address is bad reads zero and writes nothing.
class Request {
 public:
  Request(const Context& context, std::uint32_t pc)
      : context_(context),
        launch_(context.launch),
        instruction_(context.instruction(pc)),
        counts_(launch_.counts[pc]),
        element_bytes_(instruction_.how.type.bytes()),
        bytes_(element_bytes_ * instruction_.width),
        writes_(instruction_.action != Action::load) {}

  void run(LaneMask lanes) {
    const Register& base = context_.read(instruction_.in[0]);
    context_.require_defined(base, lanes, Use::address, instruction_.line);
    for (const int lane : EachLane(lanes)) {
      if (bytes_of(lane) != 0) {
        resolve(lane, base.bits[lane] + instruction_.offset);
      }
    }
    if (context_.block.profiler != nullptr) {
      profile();
    } else {
      count();
      check_order();
    }
    for (const int lane : EachLane(valid_)) {
      transfer(lane);
    }
    for (const int lane : EachLane(lanes & ~valid_)) {
      for (const Slot slot : instruction_.out) {
        context_.warp.registers[slot].set(lane, 0, {}, 0);
      }
    }
    note_polling();
    if (launch_.recorder != nullptr) {
      launch_.recorder->add(std::move(operation_));
    }
  }

 private:
  Site site(int lane) const { return context_.site(instruction_.line, lane); }

  unsigned bytes_of(int lane) const {
    return instruction_.limited
               ? std::min(bytes_,
                          static_cast<unsigned>(context_.read(instruction_.in[1]).bits[lane]))
               : bytes_;
  }

  /// A kernel's own arrays have no declared type in PTX, so the access tells it.
  unsigned cell_bytes(const Region& region) const {
    return region.is_buffer || region.format.index_offset != 0 ? region.format.bytes
                                                               : element_bytes_;
  }

  void tell_watcher(int lane, const Place& place) const {
    using Kind = GlobalAccess::Kind;
    const bool is_ticket = instruction_.order.observes && instruction_.in[2] == zero_slot;
    const Kind atomic = is_ticket ? Kind::ticket : Kind::atomic;
    const Kind write = instruction_.action == Action::atomic ? atomic : Kind::store;
    launch_.watch({writes_ ? write : Kind::load, place.region->name, place.region->data.size(),
                   place.offset, bytes_of(lane), context_.block.order.block});
  }

  bool can_reach(AddressSpace space) const {
    const bool read_only = space == AddressSpace::constant || space == AddressSpace::parameter;
    // A function's parameters are kept in local memory.
    const bool for_call =
        instruction_.space == AddressSpace::parameter && space == AddressSpace::local;
    return !(read_only && writes_) &&
           (instruction_.space == AddressSpace::generic || instruction_.space == space || for_call);
  }

  void resolve(int lane, Address address) {
    address &= instruction_.space == AddressSpace::shared ? low_bits(32) : low_bits(64);
    const auto [owner, region, own_address] = locate(context_, address);
    if (owner->live == 0) {
      launch_.faults.report(
          FaultKind::out_of_bounds, site(lane),
          fmt::format("accesses the shared memory of block {}, which has ended", owner->index));
      return;
    }
    if (region == nullptr || !can_reach(region->space)) {
      launch_.faults.out_of_bounds(site(lane), writes_, bytes_, 1,
                                   {nullptr, static_cast<std::int64_t>(address)});
      return;
    }
    const bool local = region->space == AddressSpace::local;
    const std::uint64_t size = local ? launch_.program.local_bytes : region->size();
    const std::uint64_t offset = own_address - region->base;
    const Place place{region, static_cast<std::int64_t>(offset)};
    if (launch_.watch && region->space == AddressSpace::global) {
      tell_watcher(lane, place);
    }
    if (offset > size || size - offset < bytes_of(lane)) {
      launch_.faults.out_of_bounds(site(lane), writes_, bytes_of(lane), cell_bytes(*region), place);
    } else if ((address & (bytes_ - 1)) != 0) {
      launch_.faults.misaligned(site(lane), writes_, bytes_, place);
    } else {
      regions_[lane] = region;
      addresses_[lane] = address;
      offsets_[lane] =
          local ? offset + size * context_.thread(lane) : region->stored_at(offset, bytes_);
      valid_ |= lane_bit(lane);
      shared_ |= region->space == AddressSpace::shared ? lane_bit(lane) : 0;
      global_ |= region->space == AddressSpace::global ? lane_bit(lane) : 0;
    }
  }

  void profile() const {
    for (const LaneMask lanes : {shared_, global_}) {
      if (lanes != 0) {
        context_.block.profiler->access(
            context_.warp.index,
            {instruction_, *regions_[std::countr_zero(lanes)], addresses_, lanes, bytes_});
      }
    }
  }

  /// A sampled block advances a counter for all the blocks that it stands for. The last block then
  /// gets the last ticket, and a barrier of the whole grid opens.
  std::uint64_t for_all_blocks(int lane, std::uint64_t old, std::uint64_t updated) const {
    const BlockProfiler* profiler = context_.block.profiler;
    const bool is_counter = instruction_.order.observes && instruction_.in[2] == zero_slot &&
                            !instruction_.how.bitwise && !instruction_.how.type.is_float();
    return profiler != nullptr && is_counter && (global_ & lane_bit(lane)) != 0
               ? old + (updated - old) * profiler->block().weight
               : updated;
  }

  void count() {
    if ((shared_ | global_) == 0) {
      return;
    }
    const SharedCost banks = shared_cost(addresses_, shared_, bytes_, !writes_);
    const GlobalCost sectors = global_cost(addresses_, global_, bytes_);
    operation_ = {.wavefronts = static_cast<std::uint8_t>(banks.wavefronts),
                  .conflicts = static_cast<std::uint8_t>(banks.conflicts),
                  .conflicting_lanes = banks.conflicting_lanes,
                  .sectors = static_cast<std::uint8_t>(sectors.sectors),
                  .used_bytes = static_cast<std::uint16_t>(sectors.used_bytes)};
    const std::uint64_t shared_requests = shared_ != 0 ? 1 : 0;
    const std::uint64_t global_requests = global_ != 0 ? 1 : 0;
    if (instruction_.action == Action::atomic) {
      operation_.kind = OperationKind::atomic;
      counts_.shared_atomics += shared_requests;
      counts_.global_atomics += global_requests;
      return;
    }
    counts_.bank_conflicts += banks.conflicts;
    if (writes_) {
      operation_.kind = OperationKind::store;
      counts_.shared_store_requests += shared_requests;
      counts_.shared_store_wavefronts += banks.wavefronts;
      counts_.global_store_requests += global_requests;
      counts_.global_store_sectors += sectors.sectors;
    } else {
      counts_.shared_load_requests += shared_requests;
      counts_.shared_load_wavefronts += banks.wavefronts;
      counts_.global_load_requests += global_requests;
      counts_.global_load_sectors += sectors.sectors;
      counts_.global_load_bytes += sectors.used_bytes;
    }
  }

  /// The lanes that store just what this one does, just where it does.
  LaneMask in_unison_with(int lane, LaneMask candidates) const {
    LaneMask same = 0;
    for (const int other : EachLane(candidates)) {
      same |= addresses_[other] == addresses_[lane] ? lane_bit(other) : 0;
    }
    for (unsigned element = 1; element <= instruction_.width; ++element) {
      const Lanes& values = context_.read(instruction_.in[element]).bits;
      for (const int other : EachLane(same)) {
        const bool differs = ((values[other] ^ values[lane]) & low_bits(8 * element_bytes_)) != 0;
        same &= differs ? ~lane_bit(other) : all_lanes;
      }
    }
    return same;
  }

  bool addresses_rise(LaneMask lanes) const {
    Address previous = 0;
    for (const int lane : EachLane(lanes)) {
      if (std::exchange(previous, addresses_[lane]) >= addresses_[lane]) {
        return false;
      }
    }
    return true;
  }

  void check_order() {
    LaneMask left = shared_ | global_;
    if (left == 0) {
      return;
    }
    const MemoryOrder& order = instruction_.order;
    const bool may_coincide = writes_ && !order.atomic && !addresses_rise(left);
    Access access{.stamp = {.time = launch_.ordering.tick(),
                            .block = context_.block.order.block & 0x3fffff,
                            .line = static_cast<std::uint32_t>(instruction_.line) & 0xfffffff,
                            .atomic = order.atomic,
                            .block_scope = order.block_scope},
                  .writes = writes_,
                  .observes = order.observes};
    for (; left != 0; left &= ~access.lanes) {
      const int lane = std::countr_zero(left);
      access.lanes = may_coincide ? in_unison_with(lane, left) : lane_bit(lane);
      access.stamp.thread = context_.thread(lane) & 0x3ff;
      access.stamp.in_unison = access.lanes != lane_bit(lane);
      if (order.atomic) {
        launch_.ordering.exchange(context_.block.order, access.stamp.thread, addresses_[lane],
                                  order, writes_);
      }
      Region& region = *regions_[lane];
      // Counted from an aligned address, so that an access never straddles the history's cells.
      const std::uint64_t position = offsets_[lane] + region.base % sector_bytes;
      if (const auto conflict = region.history.record(position, bytes_, access, launch_.ordering,
                                                      context_.block.order)) {
        launch_.faults.race(site(lane), access, *conflict,
                            {&region, static_cast<std::int64_t>(offsets_[lane])});
      }
    }
  }

  struct Datum {
    std::uint64_t bits = 0;
    Taint taint;
    SourceId sources = 0;
  };

  Datum load(int lane, std::uint64_t offset, unsigned bytes) {
    const Region& region = *regions_[lane];
    Datum datum;
    std::memcpy(&datum.bits, &region.data[offset], bytes);
    unsigned undefined = 0;
    CauseId cause = defined;
    for (unsigned byte = 0; !region.causes.empty() && byte < bytes; ++byte) {
      undefined |= region.causes[offset + byte] != defined ? 1U << byte : 0;
      cause = std::max(cause, region.causes[offset + byte]);
    }
    if (cause == never_written) {
      const std::uint64_t shown = addresses_[lane] - region.base + offset - offsets_[lane];
      cause =
          launch_.faults.unwritten_memory(site(lane), {&region, static_cast<std::int64_t>(shown)});
    }
    datum.taint = {undefined & 0xff, cause & 0xffffff};
    if (launch_.recorder != nullptr) {
      datum.sources = launch_.recorder->sources_of(region, offset, bytes);
    }
    return datum;
  }

  void store(int lane, std::uint64_t offset, const Datum& datum) {
    Region& region = *regions_[lane];
    std::memcpy(&region.data[offset], &datum.bits, element_bytes_);
    if (datum.taint.bytes != 0) {
      region.causes.resize(region.data.size(), defined);
    }
    for (unsigned byte = 0; !region.causes.empty() && byte < element_bytes_; ++byte) {
      region.causes[offset + byte] =
          (datum.taint.bytes >> byte & 1) != 0 ? datum.taint.cause : defined;
    }
    if (launch_.recorder != nullptr) {
      std::fill_n(&region.sources[offset], element_bytes_, datum.sources);
    }
  }

  Datum operand(int lane, std::size_t index) const {
    const Register& value = context_.read(instruction_.in[index]);
    return {value.bits[lane], context_.taint(value, lane, instruction_.line, element_bytes_),
            value.sources[lane]};
  }

  void deliver(int lane, std::size_t index, const Datum& datum) const {
    const ScalarType type = instruction_.how.type;
    context_.warp.registers[instruction_.out[index]].set(
        lane, type.is_signed() ? type.extend(datum.bits) : datum.bits, datum.taint, datum.sources);
  }

  void update_atomically(int lane, std::size_t element, std::uint64_t offset) {
    const Datum old = load(lane, offset, element_bytes_);
    const Datum b = operand(lane, element + 1);
    const Datum c = instruction_.width == 1 ? operand(lane, 2) : Datum{};
    Arithmetic how = instruction_.how;
    // The GPU's f32 adder for global memory has no subnormals.
    how.flush_subnormals =
        how.type.is_float() && how.type.bits == 32 && (global_ & lane_bit(lane)) != 0;
    Datum result{for_all_blocks(lane, old.bits, apply_once(how, old.bits, b.bits, c.bits)), b.taint,
                 b.sources};
    if (context_.block.profiler != nullptr && (global_ & lane_bit(lane)) != 0 &&
        instruction_.width == 1 && instruction_.in[2] != zero_slot && result.bits != old.bits) {
      context_.block.profiler->swapped(addresses_[lane]);
    }
    if (!how.bitwise) {
      const auto cause = std::max<CauseId>({old.taint.cause, b.taint.cause, c.taint.cause});
      const bool undefined = (old.taint.bytes | b.taint.bytes | c.taint.bytes) != 0;
      result.taint = {undefined ? 0xffU : 0U, cause & 0xffffff};
    }
    if (Recorder* recorder = launch_.recorder; recorder != nullptr && !how.bitwise) {
      // A histogram's count comes from the element that chose its address.
      for (const SourceId id :
           {old.sources, c.sources, context_.read(instruction_.in[0]).sources[lane]}) {
        result.sources = recorder->join(result.sources, id);
      }
    }
    store(lane, offset, result);
    deliver(lane, element, old);
  }

  void transfer(int lane) {
    unsigned left = bytes_of(lane);
    for (std::size_t element = 0; element < instruction_.width; ++element) {
      const std::uint64_t offset = offsets_[lane] + element * element_bytes_;
      const unsigned bytes = std::min(left, element_bytes_);
      left -= bytes;
      if (instruction_.action == Action::load) {
        deliver(lane, element, bytes == 0 ? Datum{} : load(lane, offset, bytes));
      } else if (instruction_.action == Action::store) {
        store(lane, offset, operand(lane, element + 1));
      } else {
        update_atomically(lane, element, offset);
      }
      Recorder* recorder = launch_.recorder;
      if (recorder != nullptr && recorder->step() != nullptr && regions_[lane]->is_traced() &&
          bytes != 0) {
        recorder->add_transfers(operation_, lane, *regions_[lane], offset, bytes);
      }
    }
    if (instruction_.deferred) {
      ThreadCopies& copies = context_.block.copies[context_.thread(lane)];
      copies.pending.push_back(
          begin_copy(context_, site(lane), *regions_[lane], offsets_[lane], bytes_));
      copies.pending.back().group = copies.committed;
    }
  }

  void note_polling() const {
    const MemoryOrder& order = instruction_.order;
    const bool polls = order.observes || (order.is_volatile && !writes_);
    if ((shared_ | global_) == 0 || !polls) {
      return;
    }
    Warp& warp = context_.warp;
    const int lane = std::countr_zero(shared_ | global_);
    const std::uint64_t value = warp.registers[instruction_.out[0]].bits[lane];
    const bool no_change = warp.polled_address == addresses_[lane] && warp.polled_value == value;
    warp.impatience += no_change ? impatience_at_no_change : 1;
    warp.polled_address = addresses_[lane];
    warp.polled_value = value;
  }

  const Context& context_;
  LaunchState& launch_;
  const Instruction& instruction_;
  Counts& counts_;
  unsigned element_bytes_;
  unsigned bytes_;
  bool writes_;
  LaneMask valid_ = 0;
  LaneMask shared_ = 0;
  LaneMask global_ = 0;
  std::array<Region*, warp_lanes> regions_{};
  Lanes addresses_{};
  Lanes offsets_{};  // into the region's data
  Operation operation_;
};

}  // namespace

Located locate(const Context& context, Address address) {
  Block* block = &context.block;
  if (const Address far = address >> far_window_bits; far != 0) {
    std::deque<Region>& regions = context.launch.far_regions;
    return {block, far < regions.size() ? &regions[far] : nullptr, address};
  }
  const Address near = address >> near_window_bits;
  if (near == local_window) {
    return {block, &block->local, address};
  }
  const Address rank = ((address & rank_bits) >> rank_shift) - 1;
  if (rank < block->cluster.size() && address >= near_address(near)) {
    block = &block->cluster[rank];
    address &= ~rank_bits;
  }
  const Address variable = near - first_shared_window;
  return {block, variable < block->shared.size() ? &block->shared[variable] : nullptr, address};
}

void access_memory(const Context& context, std::uint32_t pc, LaneMask lanes) {
  Request(context, pc).run(lanes);
}

}  // namespace wf::sim
