// Runs a warp for one turn: picks one of its divergent paths and follows it through branches.
#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "engine/simulator/machine/launch_state.hpp"

namespace wf::sim {
namespace {

constexpr std::uint32_t patience = 1024;

/// While it runs, its path is out of the warp's list.
class Turn {
 public:
  explicit Turn(const Context& context) : context_(context), warp_(context.warp) {}

  bool run() {
    if (!choose_path()) {
      return false;
    }
    const int line = context_.instruction(path_.pc).line;
    context_.begin_step(line, path_.lanes);
    while (execute() && context_.instruction(path_.pc).line == line &&
           context_.instruction(path_.pc).rank < next_rank_) {
    }
    park(path_);
    if (meets_) {
      complete_collectives(context_);
    }
    if (arrives_) {
      complete_barriers(context_.launch, context_.block);
    }
    return true;
  }

 private:
  std::uint32_t rank_of(const Path& path) const {
    return path.state == Path::State::ready ? context_.instruction(path.pc).rank
                                            : std::numeric_limits<std::uint32_t>::max();
  }

  bool choose_path() {
    std::vector<Path>& paths = warp_.paths;
    if (std::ranges::find(paths, Path::State::ready, &Path::state) == paths.end()) {
      for (Path& path : paths) {
        path.state = path.state == Path::State::yielded ? Path::State::ready : path.state;
      }
    }
    const auto earliest =
        std::ranges::min_element(paths, {}, [&](const Path& path) { return rank_of(path); });
    if (earliest == paths.end() || earliest->state != Path::State::ready) {
      return false;
    }
    path_.pc = earliest->pc;
    std::erase_if(paths, [&](const Path& path) {
      if (path.state == Path::State::ready && path.pc == path_.pc) {
        path_.lanes |= path.lanes;
        return true;
      }
      next_rank_ = std::min(next_rank_, rank_of(path));
      return false;
    });
    return true;
  }

  void park(const Path& path) {
    if (path.lanes != 0) {
      warp_.paths.push_back(path);
    }
  }

  LaneMask enabled_lanes(const Instruction& instruction) const {
    if (!instruction.guarded) {
      return path_.lanes;
    }
    const Register& guard = context_.read(instruction.guard);
    context_.require_defined(guard, path_.lanes, Use::branch, instruction.line);
    LaneMask holds = 0;
    for (int lane = 0; lane < warp_lanes; ++lane) {
      holds |= static_cast<LaneMask>(guard.bits[lane] & 1) << lane;
    }
    return path_.lanes & (instruction.guard_negated ? ~holds : holds);
  }

  /// False if the turn ends here.
  bool execute() {
    const std::uint32_t pc = path_.pc++;
    const Instruction& instruction = context_.instruction(pc);
    const LaneMask lanes = enabled_lanes(instruction);
    Counts& counts = context_.launch.counts[pc];
    ++context_.launch.steps;
    if (context_.block.profiler != nullptr) {
      context_.block.profiler->issue(warp_.index, pc, lanes);
    }
    if (instruction.counted) {
      ++counts.instructions;
      counts.active_lanes += std::popcount(path_.lanes);
    }
    if (instruction.guarded &&
        (instruction.action == Action::branch || instruction.action == Action::exit)) {
      ++counts.branches;
      counts.divergent_branches += lanes != 0 && lanes != path_.lanes ? 1 : 0;
    }
    return lanes == 0 || act(instruction, pc, lanes);
  }

  bool act(const Instruction& instruction, std::uint32_t pc, LaneMask lanes) {
    switch (instruction.action) {
      case Action::compute:
        compute(context_, instruction, lanes);
        return true;
      case Action::load:
      case Action::store:
      case Action::atomic:
        access_memory(context_, pc, lanes);
        return true;
      case Action::fence:
        for (const int lane : EachLane(lanes)) {
          context_.launch.ordering.fence(context_.block.order, context_.thread(lane),
                                         instruction.order.block_scope);
        }
        return true;
      case Action::active_mask:
        for (const int lane : EachLane(lanes)) {
          warp_.registers[instruction.out[0]].set(lane, lanes, {}, 0);
        }
        return true;
      case Action::async:
        if (run_async(context_, pc, lanes)) {
          return true;
        }
        split({.pc = pc, .lanes = lanes, .state = Path::State::yielded});
        context_.block.waits_for_others = true;
        return false;
      case Action::launch:
        launch_children(context_, instruction, lanes);
        return true;
      case Action::branch:
        return branch(instruction, lanes);
      case Action::exit:
        exit(lanes);
        return false;
      case Action::barrier:
        arrive(instruction, pc, lanes);
        return false;
      case Action::collective:
        context_.launch.counts[pc].shuffles += instruction.collective != Collective::sync ? 1 : 0;
        split({.pc = pc, .lanes = lanes, .state = Path::State::at_collective});
        meets_ = true;
        return false;
      case Action::trap:
      case Action::unsupported:
        halt(instruction, lanes);
      case Action::nothing:
        break;
    }
    return true;
  }

  void split(const Path& part) {
    path_.lanes &= ~part.lanes;
    park(part);
  }

  bool branch(const Instruction& instruction, LaneMask lanes) {
    // Every loop has a jump backwards in the text, so no turn goes on for ever.
    const bool loops = instruction.target < path_.pc;
    if (!loops && lanes == path_.lanes) {
      path_.pc = instruction.target;
      return true;
    }
    // Lanes that spin would keep the others, which they may be waiting for, from ever running.
    const bool spins = loops && warp_.impatience >= patience;
    if (spins) {
      warp_.impatience = 0;
      context_.block.waits_for_others |=
          warp_.polled_address >> far_window_bits != 0 || context_.block.cluster.size() > 1;
    }
    split({.pc = instruction.target,
           .lanes = lanes,
           .state = spins ? Path::State::yielded : Path::State::ready});
    return false;
  }

  void exit(LaneMask lanes) {
    Block& block = context_.block;
    block.live -= std::popcount(lanes);
    warp_.live &= ~lanes;
    path_.lanes &= ~lanes;
    meets_ = !warp_.paths.empty();
    arrives_ = true;
  }

  void arrive(const Instruction& instruction, std::uint32_t pc, LaneMask lanes) {
    const std::uint8_t number = arrive_at_barrier(context_, instruction, lanes);
    if (instruction.barrier != BarrierKind::arrive) {
      split({.pc = pc, .lanes = lanes, .state = Path::State::at_barrier, .barrier = number});
    }
    // The barrier gets a step of its own when it opens.
    if (context_.launch.recorder != nullptr) {
      context_.launch.recorder->drop_empty_step();
    }
    arrives_ = true;
  }

  [[noreturn]] void halt(const Instruction& instruction, LaneMask lanes) const {
    const std::string& message = context_.launch.program.messages[instruction.target];
    if (instruction.action == Action::unsupported) {
      throw Halt{fmt::format("{}, at line {}", message, instruction.line)};
    }
    context_.launch.faults.report(FaultKind::trap,
                                  context_.site(instruction.line, std::countr_zero(lanes)),
                                  fmt::format("ends the launch: {}", message));
    throw Halt{};
  }

  const Context& context_;
  Warp& warp_;
  Path path_;
  std::uint32_t next_rank_ = std::numeric_limits<std::uint32_t>::max();
  bool meets_ = false;
  bool arrives_ = false;
};

}  // namespace

void Context::begin_step(int line, LaneMask lanes, bool barrier) const {
  if (launch.recorder != nullptr) {
    launch.recorder->begin_step({.launch = launch.index,
                                 .block = block.index,
                                 .warp = warp.index,
                                 .interval = block.interval,
                                 .active = lanes,
                                 .line = line,
                                 .barrier = barrier});
  }
}

bool take_turn(const Context& context) {
  return Turn(context).run();
}

}  // namespace wf::sim
