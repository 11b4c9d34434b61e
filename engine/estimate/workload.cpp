#include "engine/estimate/workload.hpp"

#include <algorithm>
#include <future>

#include <fmt/core.h>

#include "engine/compiler/machine_code.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/reference/generator.hpp"
#include "engine/reference/slices.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

using sim::BlockProfile;
using sim::SampledBlock;

/// A buffer repeats after so many bytes, so that any size takes the same memory.
constexpr uint64_t stored_bytes = 1 << 20;
constexpr uint64_t l1_and_shared_bytes = 256 * 1024;
constexpr uint64_t reserved_shared_bytes = 1024;   // for each block
constexpr uint64_t most_resident_in_clusters = 8;  // blocks on a multiprocessor

uint64_t round_up(uint64_t count, uint64_t step) {
  return (count + step - 1) / step * step;
}

/// The first cluster, the last, and two between them that stand for all the others.
std::vector<SampledBlock> choose_clusters(uint64_t clusters) {
  const auto last = static_cast<uint32_t>(clusters - 1);
  if (clusters <= 4) {
    std::vector<SampledBlock> all = {{0}, {1}, {2}, {3}};
    all.resize(clusters);
    return all;
  }
  return {{0}, {last / 3, (last - 1) / 2}, {last - last / 3, last / 2}, {last}};
}

void add_block(LaunchWork& work, const BlockProfile& block, double share) {
  const auto add = [&](auto figure) {
    const auto value = figure(block) * block.scale;
    using Figure = std::remove_reference_t<decltype(figure(work.mean))>;
    figure(work.mean) += static_cast<Figure>(value * share);
    figure(work.most) = std::max(figure(work.most), static_cast<Figure>(value));
  };
  for (const auto member :
       {&BlockProfile::instructions, &BlockProfile::barriers, &BlockProfile::shared_wavefronts,
        &BlockProfile::l1_lines, &BlockProfile::l2_lines, &BlockProfile::input_bytes,
        &BlockProfile::other_bytes}) {
    add([&](auto& profile) -> auto& { return profile.*member; });
  }
  for (size_t i = 0; i < block.path.stalls.size(); ++i) {
    add([&](auto& profile) -> auto& { return profile.path.stalls[i]; });
  }
}

/// Addresses that two sampled blocks share are taken to be shared by those that they stand for.
sim::AtomicQueue longest_queue(std::span<const SampledBlock> sample,
                               std::span<const BlockProfile> profiles) {
  std::map<uint64_t, int> users;
  for (const BlockProfile& profile : profiles) {
    for (const auto& [range, queue] : profile.atomics) {
      ++users[range];
    }
  }
  std::map<uint64_t, sim::AtomicQueue> totals;
  sim::AtomicQueue longest;
  for (size_t i = 0; i < sample.size(); ++i) {
    for (const auto& [range, queue] : profiles[i].atomics) {
      const double times = users[range] > 1 ? sample[i].weight * profiles[i].scale : 1;
      sim::AtomicQueue& total = totals[range];
      total.integers += queue.integers * times;
      total.floats += queue.floats * times;
      total.swaps += queue.swaps * times;
      longest = total.integers + total.floats > longest.integers + longest.floats ? total : longest;
    }
  }
  return longest;
}

class BlockSampler {
 public:
  BlockSampler(const Launchable& launchable, const Case& point, MachineCode code, std::string ptx)
      : point_(point),
        slices_(point),
        code_(std::move(code)),
        simulator_(std::move(ptx), {.step_limit = 1'000'000}) {
    const uint64_t resident =
        resident_blocks(code_.kernels.front(), point.block, launchable.dynamic_shared_bytes);
    plan_ = launchable.plan(point.n, resident * hopper_multiprocessors);
    const bool zeros = info_of(point.op).identity == 0 && !finds_index(point.op);
    work_.memsets_result = plan_.result_starts_at_identity && zeros;
    work_.copies_identity = plan_.result_starts_at_identity && !zeros;
    work_.input_bytes = point.bytes() + offsets_bytes(point);
    work_.other_bytes =
        plan_.scratch_bytes + result_bytes(point) + (launchable.changes_input ? point.bytes() : 0);
  }

  Workload run() && {
    allocate_buffers();
    const bool ended =
        std::ranges::all_of(plan_.launches, [&](const Launch& launch) { return profile(launch); });
    const Trace trace = simulator_.finish();
    if (!trace.unsupported.empty()) {
      throw Skipped("the simulator cannot run it: " + trace.unsupported);
    }
    for (const Fault& fault : trace.faults) {
      // Undefined values may come from the blocks that were left out.
      if (fault.kind == FaultKind::out_of_bounds || fault.kind == FaultKind::misaligned ||
          (!ended && &fault == &trace.faults.back())) {
        throw Skipped(fault.message);
      }
    }
    return std::move(work_);
  }

 private:
  static uint64_t resident_blocks(const KernelCode& kernel, uint64_t threads,
                                  uint64_t dynamic_bytes) {
    const uint64_t resident =
        hopper_resident_blocks(threads, kernel.registers, kernel.shared_bytes + dynamic_bytes);
    if (resident == 0) {
      throw Skipped(fmt::format(
          "block size {} is too large for this kernel's {} registers a thread or its shared memory",
          threads, kernel.registers));
    }
    return resident;
  }

  void allocate(Buffer buffer, sim::BufferSpec spec) {
    std::vector<uint8_t> zeros;
    if (spec.contents.empty()) {
      zeros.resize(std::min(spec.bytes, stored_bytes));
      spec.contents = zeros;
    }
    spec.repeats = true;
    addresses_[buffer] = simulator_.allocate(spec);
  }

  void allocate_buffers() {
    const auto element = static_cast<uint8_t>(size_of(point_.type));
    const uint64_t bytes = point_.bytes() + padding_of(plan_, point_.n) * element;
    std::vector<uint8_t> input(std::min(bytes, stored_bytes));
    if (const uint64_t count = std::min(point_.bytes(), stored_bytes) / element; count != 0) {
      timed_input(point_)(0, count, reinterpret_cast<std::byte*>(input.data()));
    }
    allocate(Buffer::input, {.name = "input",
                             .bytes = bytes,
                             .skew = point_.offset * element,
                             .format = {.bytes = element},
                             .contents = input,
                             .is_input = true});
    const std::span offsets = slices_.offsets();
    allocate(Buffer::offsets,
             {.name = "offsets",
              .bytes = offsets.size_bytes(),
              .contents = {reinterpret_cast<const uint8_t*>(offsets.data()), offsets.size_bytes()},
              .is_input = true});
    allocate(Buffer::scratch, {.name = "scratch", .bytes = plan_.scratch_bytes});
    allocate(Buffer::result, {.name = "result", .bytes = result_bytes(point_)});
  }

  /// The longest segment can outlast all others together. A kernel gives its blocks either equal
  /// numbers of segments or equal numbers of elements, so both places are tried.
  void add_longest_segment(std::vector<SampledBlock>& sample, uint64_t blocks) const {
    uint64_t longest = 0;
    for (uint64_t i = 1; i < slices_.size(); ++i) {
      longest = slices_[i].count > slices_[longest].count ? i : longest;
    }
    const Slice slice = slices_[longest];
    const uint64_t warps = round_up(point_.block, warp_lanes) / warp_lanes;
    for (const uint64_t index : {longest / warps, slice.first / (point_.n / blocks + 1)}) {
      if (index < blocks) {
        auto place = std::ranges::lower_bound(sample, index, {}, &SampledBlock::index);
        if (place == sample.end() || place->index != index) {
          place = sample.insert(place, {static_cast<uint32_t>(index), 0});
        }
        place->segment_address = addresses_.at(Buffer::input) + slice.first * size_of(point_.type);
        place->segment_bytes = slice.count * size_of(point_.type);
      }
    }
  }

  /// False if the simulation ended with a fault.
  bool profile(const Launch& launch) {
    if (launch.grid > INT32_MAX) {
      throw Skipped(fmt::format("needs {} blocks, and a launch has at most {}; use larger blocks",
                                launch.grid, INT32_MAX));
    }
    const auto kernel = std::ranges::find(code_.kernels, launch.entry, &KernelCode::entry);
    const sim::KernelCall call = sim::call_of(launch, kernel->symbol, [&](const Pointer& each) {
      return addresses_.at(each.buffer) + each.offset_bytes;
    });

    std::vector<SampledBlock> sample;
    const auto size = static_cast<uint32_t>(simulator_.cluster_blocks(call.entry));
    for (const SampledBlock& cluster : choose_clusters(std::max<uint64_t>(launch.grid / size, 1))) {
      for (uint32_t rank = 0; rank < size; ++rank) {
        sample.push_back({cluster.index * size + rank, cluster.weight});
      }
    }
    if (!point_.segments.empty() && slices_.size() != 0) {
      add_longest_segment(sample, launch.grid);
    }

    LaunchWork work{launch.grid, resident_blocks(*kernel, launch.block, launch.shared_bytes)};
    if (size > 1) {
      work.resident_blocks = std::min(work.resident_blocks, most_resident_in_clusters);
    }
    const uint64_t together =
        std::min(work.resident_blocks,
                 round_up(launch.grid, hopper_multiprocessors) / hopper_multiprocessors);
    const uint64_t l1_bytes = l1_and_shared_bytes / together -
                              (kernel->shared_bytes + launch.shared_bytes + reserved_shared_bytes);
    std::vector<BlockProfile> profiles = simulator_.profile(call, sample, l1_bytes);
    if (profiles.empty()) {
      return false;
    }
    // The last block may have far less than an equal share, so scaling it up would overshoot.
    if (profiles.back().scale > 1 && sample.back().segment_bytes == 0) {
      profiles.back() = profiles.front();
    }
    for (size_t i = 0; i < sample.size(); ++i) {
      add_block(work, profiles[i], sample[i].weight / static_cast<double>(launch.grid));
    }
    work.longest_queue = longest_queue(sample, profiles);
    work_.launches.push_back(std::move(work));
    return true;
  }

  const Case& point_;
  Slices slices_;
  MachineCode code_;
  sim::Simulator simulator_;
  LaunchPlan plan_;
  std::map<Buffer, uint64_t> addresses_;
  Workload work_;
};

}  // namespace

uint64_t hopper_resident_blocks(uint64_t threads, uint64_t registers, uint64_t shared_bytes) {
  // The limits of compute capability 9.0. Each quarter of a multiprocessor has 16 Ki registers.
  const uint64_t warps = round_up(std::max<uint64_t>(threads, 1), warp_lanes) / warp_lanes;
  const uint64_t warp_registers = round_up(std::max<uint64_t>(registers, 1), 8) * warp_lanes;
  const uint64_t by_registers = 4 * (16384 / warp_registers) / warps;
  const uint64_t by_shared = 228 * 1024 / round_up(shared_bytes + reserved_shared_bytes, 128);
  return std::min({uint64_t{32}, 64 / warps, by_registers, by_shared});
}

Workload workload_of(const Launchable& launchable, const Case& point) {
  auto code = std::async(std::launch::async, assemble, launchable.request);
  CompileRequest request = launchable.request;
  request.kind = CodeKind::ptx;
  CompiledCode ptx = compile(request);
  MachineCode machine_code = code.get();
  // In an unnamed namespace, a kernel gets another symbol from each compilation.
  for (size_t i = 0; i < machine_code.kernels.size(); ++i) {
    machine_code.kernels[i].symbol = ptx.symbols.at(i);
  }
  return BlockSampler(launchable, point, std::move(machine_code), std::move(ptx.code)).run();
}

}  // namespace wf
