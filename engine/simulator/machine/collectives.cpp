// Shuffles, votes, matches, warp reductions and __syncwarp. Since Volta, the lanes that one of
// these names may meet from different places in the code, so each lane has its own instruction.
#include <algorithm>

#include <fmt/core.h>

#include "engine/simulator/machine/launch_state.hpp"

namespace wf::sim {
namespace {

class Meeting {
 public:
  explicit Meeting(const Context& context) : context_(context) {
    for (const Path& path : context.warp.paths) {
      if (path.state != Path::State::at_collective) {
        continue;
      }
      waiting_ |= path.lanes;
      for (const int lane : EachLane(path.lanes)) {
        pcs_[lane] = path.pc;
      }
    }
  }

  LaneMask waiting() const { return waiting_; }

  LaneMask named_by(int lane) const { return static_cast<LaneMask>(operand(lane, 0).bits[lane]); }

  /// The lanes that wait at the same kind of instruction as this one, with the same mask.
  LaneMask partners_of(int lane) const {
    LaneMask partners = 0;
    for (const int other : EachLane(waiting_)) {
      const bool same =
          at(other).collective == at(lane).collective && named_by(other) == named_by(lane);
      partners |= same ? lane_bit(other) : 0;
    }
    return partners;
  }

  void complete(LaneMask lanes) {
    const int first = std::countr_zero(lanes);
    const LaneMask named = named_by(first);
    if ((lanes & ~named) != 0) {
      const int outsider = std::countr_zero(lanes & ~named);
      context_.launch.faults.report(
          FaultKind::bad_shuffle, context_.site(at(outsider).line, outsider),
          fmt::format("executes a warp instruction whose mask {:#010x} does not include it",
                      named));
    }
    if (at(first).collective == Collective::sync) {
      const LaneMask gone = ~context_.warp.live;
      context_.launch.ordering.sync_warp(context_.block.order, context_.warp.index,
                                         (lanes | gone) == all_lanes ? all_lanes : lanes);
      return;
    }
    context_.launch.ordering.share_acquired(context_.block.order, context_.warp.index, lanes);
    if (is_shuffle(first)) {
      for (const int lane : EachLane(lanes)) {
        shuffle(lane, lanes);
      }
    } else if (at(first).collective == Collective::elect) {
      for (const int lane : EachLane(lanes)) {
        results_[lane] = {.bits = static_cast<std::uint64_t>(first), .flag = lane == first};
      }
    } else {
      combine(lanes);
    }
    if (context_.launch.recorder != nullptr) {
      record(lanes);
    }
    // Only now, for a lane's result may overwrite what another still had to read.
    for (const int lane : EachLane(lanes)) {
      const Result& result = results_[lane];
      std::vector<Register>& registers = context_.warp.registers;
      registers[at(lane).out[0]].set(lane, result.bits, result.taint, result.sources);
      registers[at(lane).out[1]].set(lane, result.flag ? 1 : 0, {}, 0);
    }
  }

 private:
  struct Result {
    std::uint64_t bits = 0;
    Taint taint;
    SourceId sources = 0;
    bool flag = false;
    int from_lane = 0;
  };

  const Instruction& at(int lane) const { return context_.instruction(pcs_[lane]); }
  const Register& operand(int lane, int index) const { return context_.read(at(lane).in[index]); }
  bool is_shuffle(int lane) const {
    const Collective kind = at(lane).collective;
    return kind == Collective::shuffle_up || kind == Collective::shuffle_down ||
           kind == Collective::shuffle_xor || kind == Collective::shuffle_index;
  }

  Result value_of(int lane) const {
    const Register& value = operand(lane, 1);
    const ScalarType type = at(lane).how.type;
    return {.bits = value.bits[lane] & low_bits(type.bits),
            .taint = context_.taint(value, lane, at(lane).line, type.bytes()),
            .sources = value.sources[lane],
            .from_lane = lane};
  }

  void shuffle(int lane, LaneMask lanes) {
    context_.require_defined(operand(lane, 2), lane_bit(lane), Use::address, at(lane).line);
    const auto step = static_cast<int>(operand(lane, 2).bits[lane] & 31);
    const auto control = static_cast<int>(operand(lane, 3).bits[lane] & 0xffff);
    const int segment = control >> 8 & 31;
    const int bound = (lane & segment) | (control & 31 & ~segment);
    const Collective mode = at(lane).collective;
    int from = (lane & segment) | (step & ~segment);
    if (mode != Collective::shuffle_index) {
      const int shifted = mode == Collective::shuffle_up ? lane - step : lane + step;
      from = mode == Collective::shuffle_xor ? lane ^ step : shifted;
    }
    const bool in_range = mode == Collective::shuffle_up ? from >= bound : from <= bound;
    from = in_range ? from : lane;
    if ((lanes & lane_bit(from)) != 0) {
      results_[lane] = value_of(from);
    } else {
      const CauseId cause =
          context_.launch.faults.absent_lane(context_.site(at(lane).line, lane), from);
      results_[lane] = {.taint = {0xf, cause & 0xffffff}, .from_lane = from};
    }
    results_[lane].flag = in_range;
  }

  LaneMask lanes_with(std::uint64_t bits, LaneMask lanes) const {
    LaneMask found = 0;
    for (const int lane : EachLane(lanes)) {
      const bool same = (operand(lane, 1).bits[lane] & low_bits(at(lane).how.type.bits)) == bits;
      found |= same ? lane_bit(lane) : 0;
    }
    return found;
  }

  /// Everything but a shuffle depends on the values of all lanes.
  void combine(LaneMask lanes) {
    const int first = std::countr_zero(lanes);
    const Collective kind = at(first).collective;
    Result all = value_of(first);
    const bool agree = lanes_with(all.bits, lanes) == lanes;
    for (const int lane : EachLane(lanes & ~lane_bit(first))) {
      const Result own = value_of(lane);
      all.bits = kind == Collective::reduce ? apply_once(at(first).how, all.bits, own.bits) : 0;
      all.taint = all.taint.bytes != 0 ? all.taint : own.taint;
      Recorder* recorder = context_.launch.recorder;
      all.sources = recorder != nullptr ? recorder->join(all.sources, own.sources) : 0;
    }
    all.taint.bytes = all.taint.bytes != 0 ? 0xf : 0;
    all.flag = agree;
    if (kind != Collective::reduce) {
      all.bits = vote(kind, lanes, agree);
    }
    for (const int lane : EachLane(lanes)) {
      results_[lane] = all;
      results_[lane].from_lane = lane;
      if (kind == Collective::match_any) {
        results_[lane].bits = lanes_with(value_of(lane).bits, lanes);
      }
    }
  }

  std::uint64_t vote(Collective kind, LaneMask lanes, bool agree) const {
    const LaneMask ayes = lanes_with(1, lanes);
    switch (kind) {
      case Collective::vote_all:
        return ayes == lanes ? 1 : 0;
      case Collective::vote_any:
        return ayes != 0 ? 1 : 0;
      case Collective::vote_uniform:
        return agree ? 1 : 0;
      case Collective::match_all:
        return agree ? lanes : 0;
      default:
        return ayes;
    }
  }

  void record(LaneMask lanes) const {
    const int first = std::countr_zero(lanes);
    Recorder& recorder = *context_.launch.recorder;
    if (recorder.step() == nullptr ||
        (!is_shuffle(first) && at(first).collective != Collective::reduce)) {
      return;
    }
    if (recorder.step()->line != at(first).line || (lanes & ~recorder.step()->active) != 0) {
      context_.begin_step(at(first).line, lanes);
    }
    const auto transfer = [](int lane, const Result& result) {
      return Transfer{.lane = static_cast<std::uint8_t>(lane),
                      .from_lane = static_cast<std::uint8_t>(result.from_lane),
                      .bytes = 4,
                      .undefined = result.taint.bytes != 0,
                      .sources = result.sources,
                      .bits = result.bits & low_bits(32)};
    };
    Operation offer{.kind = OperationKind::offer};
    Operation operation{.kind = is_shuffle(first) ? OperationKind::shuffle
                                                  : OperationKind::warp_reduce};
    for (const int lane : EachLane(lanes)) {
      offer.transfers.push_back(transfer(lane, value_of(lane)));
      operation.transfers.push_back(transfer(lane, results_[lane]));
    }
    recorder.add(std::move(offer));
    recorder.add(std::move(operation));
  }

  const Context& context_;
  LaneMask waiting_ = 0;
  std::array<std::uint32_t, warp_lanes> pcs_{};
  std::array<Result, warp_lanes> results_{};
};

}  // namespace

void complete_collectives(const Context& context) {
  Meeting meeting(context);
  LaneMask done = 0;
  for (LaneMask left = meeting.waiting(); left != 0;) {
    const int lane = std::countr_zero(left);
    const LaneMask partners = meeting.partners_of(lane) & left;
    // Lanes that have exited are not waited for.
    if ((meeting.named_by(lane) & context.warp.live & ~partners) == 0) {
      meeting.complete(partners);
      done |= partners;
    }
    left &= ~partners;
  }
  std::vector<Path>& paths = context.warp.paths;
  for (std::size_t i = 0, count = paths.size(); i < count; ++i) {
    if (const LaneMask moving = paths[i].lanes & done; moving != 0) {
      paths[i].lanes &= ~moving;
      paths.push_back({.pc = paths[i].pc + 1, .lanes = moving});
    }
  }
  std::erase_if(paths, [](const Path& path) { return path.lanes == 0; });
}

void report_stuck_collective(const Context& context, const Path& path) {
  const Meeting meeting(context);
  const int lane = std::countr_zero(path.lanes);
  const LaneMask missing = meeting.named_by(lane) & context.warp.live & ~meeting.partners_of(lane);
  const int absent = std::countr_zero(missing);
  const auto elsewhere = std::ranges::find_if(
      context.warp.paths, [&](const Path& other) { return (other.lanes & lane_bit(absent)) != 0; });
  const Site other = context.site(context.instruction(elsewhere->pc).line, absent);
  context.launch.faults.report(
      FaultKind::bad_shuffle, context.site(path),
      fmt::format("waits for the lanes of mask {:#010x}, but lane {} is waiting at line {}",
                  meeting.named_by(lane), absent, other.line),
      &other);
  throw Halt{};
}

}  // namespace wf::sim
