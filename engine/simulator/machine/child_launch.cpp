#include "engine/simulator/machine/child_launch.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <ranges>
#include <tuple>

namespace wf::sim {
namespace {

constexpr std::uint64_t tail_stream = 3;             // cudaStreamTailLaunch
constexpr std::uint64_t fire_and_forget_stream = 4;  // cudaStreamFireAndForget

void require_few(std::size_t launches) {
  if (launches > 1 << 17) {
    throw Halt{"it launches more than 2^17 kernels"};
  }
}

/// The grid has one tail stream, which comes last, and each block has streams of its own.
auto stream_of(const ChildLaunch& child) {
  const bool is_tail = child.config.stream == tail_stream;
  return std::tuple(is_tail, is_tail ? 0 : child.site.thread.block, child.config.stream);
}

}  // namespace

void launch_children(const Context& context, const Instruction& instruction, LaneMask lanes) {
  LaunchState& launch = context.launch;
  const Program& program = launch.program;
  const Region& local = context.block.local;
  if (context.block.profiler != nullptr) {
    throw Halt{"it launches kernels, and those cannot be estimated"};
  }
  for (const int lane : EachLane(lanes)) {
    require_few(launch.children.size());
    ChildLaunch& child = launch.children.emplace_back();
    child.site = context.site(instruction.line, lane);
    const std::uint64_t start =
        std::uint64_t{program.local_bytes} * context.thread(lane) + instruction.offset;
    const std::uint8_t* bytes = &local.data[start];
    const CauseId* causes = &local.causes[start];
    std::memcpy(&child.config, bytes, sizeof child.config);
    if (const CauseId cause = *std::max_element(
            causes, causes + offsetof(DeviceLaunch, shared_bytes) + sizeof(std::uint32_t));
        cause != defined) {
      launch.faults.undefined_used(cause, Use::branch, child.site);
    }
    const std::size_t end = sizeof child.config + program.child_parameter_bytes;
    child.arguments.assign(bytes + sizeof child.config, bytes + end);
    child.causes.assign(causes + sizeof child.config, causes + end);
    if (child.config.kernel - 1 >= program.kernels.size()) {
      throw Halt{"it launches a kernel through a pointer"};
    }
    child.entry = program.kernels[child.config.kernel - 1];
    child.depth = launch.origin.depth + 1;
    child.known = launch.ordering.known_to(context.block.order, context.thread(lane));
    child.finished = launch.origin.finished;
  }
}

void GridTree::add_children_of(LaunchState& parent) {
  std::vector<ChildLaunch>& children = parent.children;
  blocks += parent.blocks;
  child_steps = parent.steps;
  launches_ += children.size();
  require_few(launches_);
  std::ranges::stable_sort(children, {}, [](const ChildLaunch& each) { return stream_of(each); });
  for (std::size_t i = 0; i < children.size(); ++i) {
    ChildLaunch& child = children[i];
    if (child.config.stream == tail_stream) {
      child.waits_from = parent.earlier_blocks;
    } else if (i > 0 && child.config.stream != fire_and_forget_stream &&
               stream_of(child) == stream_of(children[i - 1])) {
      child.follows_sibling = true;
      child.known = ordering.join(child.known, children[i - 1].known);
    }
  }
  std::ranges::move(children | std::views::reverse, std::back_inserter(waiting_));
}

// A grid's descendants run straight after it, so all that a grid waits for is one range of blocks.
std::optional<ChildLaunch> GridTree::next() {
  if (waiting_.empty()) {
    return std::nullopt;
  }
  ChildLaunch child = std::move(waiting_.back());
  waiting_.pop_back();
  if (child.waits_from < blocks) {
    child.finished.push_back({child.waits_from, blocks});
  }
  if (!waiting_.empty() && waiting_.back().follows_sibling &&
      waiting_.back().depth == child.depth) {
    waiting_.back().waits_from = std::min(child.waits_from, blocks);
  }
  return child;
}

}  // namespace wf::sim
