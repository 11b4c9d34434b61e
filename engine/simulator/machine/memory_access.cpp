// Loads, stores and atomics: where they land, what they cost, and what can be wrong with them.
#include <algorithm>
#include <cstring>
#include <utility>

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
      resolve(lane, base.bits[lane] + instruction_.offset);
    }
    count();
    check_order();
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

  Region* region_at(Address address) const {
    if (const Address far = address >> far_window_bits; far != 0) {
      return far < launch_.far_regions.size() ? &launch_.far_regions[far] : nullptr;
    }
    const Address near = address >> near_window_bits;
    if (near == local_window) {
      return &context_.block.local;
    }
    std::vector<Region>& shared = context_.block.shared;
    return near - first_shared_window < shared.size() ? &shared[near - first_shared_window]
                                                      : nullptr;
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
    Region* region = region_at(address);
    if (region == nullptr || !can_reach(region->space)) {
      launch_.faults.out_of_bounds(site(lane), writes_, bytes_,
                                   {nullptr, static_cast<std::int64_t>(address)});
      return;
    }
    const bool local = region->space == AddressSpace::local;
    const std::uint64_t size = local ? launch_.program.local_bytes : region->data.size();
    const std::uint64_t offset = address - region->base;
    const Place place{region, static_cast<std::int64_t>(offset)};
    if (offset > size || size - offset < bytes_) {
      launch_.faults.out_of_bounds(site(lane), writes_, bytes_, place);
    } else if ((address & (bytes_ - 1)) != 0) {
      launch_.faults.misaligned(site(lane), writes_, bytes_, place);
    } else {
      regions_[lane] = region;
      addresses_[lane] = address;
      offsets_[lane] = offset + (local ? size * context_.thread(lane) : 0);
      valid_ |= lane_bit(lane);
      shared_ |= region->space == AddressSpace::shared ? lane_bit(lane) : 0;
      global_ |= region->space == AddressSpace::global ? lane_bit(lane) : 0;
    }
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
                            .block = context_.block.index & 0x3fffff,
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

  Datum load(int lane, std::uint64_t offset) {
    const Region& region = *regions_[lane];
    Datum datum;
    std::memcpy(&datum.bits, &region.data[offset], element_bytes_);
    unsigned undefined = 0;
    CauseId cause = defined;
    for (unsigned byte = 0; !region.causes.empty() && byte < element_bytes_; ++byte) {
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
      datum.sources = launch_.recorder->sources_of(region, offset, element_bytes_);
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

  void update_atomically(int lane) {
    const Datum old = load(lane, offsets_[lane]);
    const Datum b = operand(lane, 1);
    const Datum c = operand(lane, 2);
    Arithmetic how = instruction_.how;
    // The GPU's f32 adder for global memory has no subnormals.
    how.flush_subnormals =
        how.type.is_float() && how.type.bits == 32 && (global_ & lane_bit(lane)) != 0;
    Datum result{apply_once(how, old.bits, b.bits, c.bits), b.taint, b.sources};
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
    store(lane, offsets_[lane], result);
    deliver(lane, 0, old);
  }

  void transfer(int lane) {
    for (std::size_t element = 0; element < instruction_.width; ++element) {
      const std::uint64_t offset = offsets_[lane] + element * element_bytes_;
      if (instruction_.action == Action::load) {
        deliver(lane, element, load(lane, offset));
      } else if (instruction_.action == Action::store) {
        store(lane, offset, operand(lane, element + 1));
      } else {
        update_atomically(lane);
      }
      Recorder* recorder = launch_.recorder;
      if (recorder != nullptr && recorder->step() != nullptr && regions_[lane]->is_traced()) {
        recorder->add_transfers(operation_, lane, *regions_[lane], offset, element_bytes_);
      }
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

void access_memory(const Context& context, std::uint32_t pc, LaneMask lanes) {
  Request(context, pc).run(lanes);
}

}  // namespace wf::sim
