#include "engine/own/launch.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/model/accumulator.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/sweep.hpp"
#include "engine/model/trace.hpp"

namespace wf::own {
namespace {

constexpr uint64_t max_items_per_thread = 4096;
constexpr uint64_t widest_round = 8;
constexpr uint64_t max_shared_bytes = 227 * 1024;

// As in kernels/ladder/common/finish.cuh.
constexpr uint64_t finisher_block = 256;
constexpr uint64_t finisher_tile = 8 * finisher_block;

KernelInfo as_lesson(const LaunchShape& shape) {
  KernelInfo kernel = *shape.lesson;
  Shape& launch = kernel.shape;
  launch.loads = static_cast<unsigned>(shape.items);
  launch.vector_loads = false;  // `items` counts elements
  launch.grid_stride = shape.strides;
  if (launch.finish == Finish::relaunch || launch.finish == Finish::atomic) {
    launch.finish = shape.output == Output::atomic ? Finish::atomic : Finish::relaunch;
  }
  if (launch.finish == Finish::relaunch_in_input && shape.output == Output::atomic) {
    throw InputError(fmt::format("an edit of {} must leave a partial a block", kernel.id));
  }
  return kernel;
}

Case with_chunk(Case point) {
  point.chunk_bytes = Sweep().chunks.front();
  return point;
}

/// The lesson's own entries get the name that the user gave the kernel.
bool rename(std::string& entry, const std::string& name) {
  const bool is_main = entry.starts_with("reduce<") || entry.starts_with("histogram<");
  entry = is_main ? name + entry.substr(entry.find('<')) : entry;
  return is_main;
}

LaunchPlan plan_as_lesson(const LaunchShape& shape, const Case& point, uint64_t resident_blocks) {
  LaunchPlan plan = plan_launches(as_lesson(shape), with_chunk(point),
                                  shape.grid != 0 ? shape.grid : resident_blocks);
  for (Launch& launch : plan.launches) {
    if (rename(launch.entry, shape.entry)) {
      launch.shared_bytes = shape.shared_bytes;
    }
  }
  return plan;
}

bool needs_finisher(const LaunchShape& shape, const Case& point) {
  return shape.output == Output::partials && !accumulates_in_own_type(point);
}

std::string finisher(const Case& point) {
  return fmt::format("warpfold::finish<warpfold::{}>", accumulator_operation_name(point));
}

class Passes {
 public:
  Passes(const LaunchShape& shape, const Case& point)
      : shape_(shape), point_(point), tile_(point.block * shape.items) {}

  LaunchPlan plan(uint64_t resident_blocks) && {
    // A round of a grid-stride loop may be several blocks wide.
    const uint64_t round =
        shape_.strides ? point_.block * std::max(shape_.items, widest_round) : tile_;
    plan_.padded_tile = shape_.is_padded() ? round : 0;
    if (shape_.takes_length() && with_padding(point_.n) > shape_.signature.longest) {
      throw Skipped(fmt::format("{} does not fit the kernel's n, which holds up to {}", point_.n,
                                shape_.signature.longest));
    }
    if (shape_.one_block && point_.n > tile_) {
      throw Skipped(
          fmt::format("it pays no heed to blockIdx, so it takes at most {} elements", tile_));
    }
    plan_.result_starts_at_identity = shape_.output == Output::atomic;
    uint64_t grid = blocks_for(point_.n, tile_);
    if (shape_.strides) {
      grid = shape_.grid != 0 ? shape_.grid : std::min(grid, resident_blocks);
    }
    add_own(point_.n, grid);
    if (shape_.output == Output::last_block) {
      plan_.result = from_;
    }
    while (from_ != plan_.result) {
      const uint64_t count = plan_.launches.back().grid;
      if (needs_finisher(shape_, point_)) {
        add_finisher(count);
      } else if (!shape_.strides && tile_ == 1) {
        throw InputError("blocks that take one element each never come to one result");
      } else {
        add_own(count, shape_.strides ? 1 : blocks_for(count, tile_));
      }
    }
    return std::move(plan_);
  }

 private:
  static uint64_t blocks_for(uint64_t count, uint64_t tile) {
    return std::max<uint64_t>((count + tile - 1) / tile, 1);
  }

  uint64_t with_padding(uint64_t count) const { return count + padding_of(plan_, count); }

  Pointer output_for(uint64_t grid) {
    if (grid == 1 || shape_.output == Output::atomic) {
      return {Buffer::result};
    }
    const uint64_t cells = with_padding(grid);
    return reserve_scratch(plan_, cells * accumulator_bytes(point_));
  }

  void add_own(uint64_t count, uint64_t grid) {
    const Pointer to = output_for(grid);
    Launch launch{shape_.entry, grid, point_.block, shape_.shared_bytes};
    for (const Role role : shape_.signature.roles) {
      launch.arguments.push_back(role == Role::length ? Argument(with_padding(count))
                                                      : Argument(role == Role::in ? from_ : to));
    }
    plan_.launches.push_back(std::move(launch));
    from_ = to;
  }

  void add_finisher(uint64_t count) {
    const uint64_t grid = blocks_for(count, finisher_tile);
    const Pointer to = output_for(grid);
    plan_.launches.push_back(
        {finisher(point_), grid, finisher_block, 0, false, {from_, to, count}});
    from_ = to;
  }

  const LaunchShape& shape_;
  const Case& point_;
  uint64_t tile_;
  Pointer from_{Buffer::input};
  LaunchPlan plan_;
};

void require_sense(const LaunchShape& shape, const Case& point) {
  if (shape.items > max_items_per_thread) {
    throw InputError(
        fmt::format("a thread takes 1 to {} items, not {}", max_items_per_thread, shape.items));
  }
  if (shape.shared_bytes > max_shared_bytes) {
    throw InputError(fmt::format("a block has at most {} bytes of shared memory, not {}",
                                 max_shared_bytes, shape.shared_bytes));
  }
  if (shape.grid > max_traced_elements) {
    throw InputError(
        fmt::format("a grid has up to {} blocks, not {}", max_traced_elements, shape.grid));
  }
  if (point.op == Op::histogram && shape.output != Output::atomic) {
    throw InputError("a histogram needs --output atomic");
  }
  if (shape.lesson != nullptr && (shape.padded || shape.output == Output::last_block)) {
    throw InputError("an edit of a lesson is not padded, and has that lesson's kind of output");
  }
  if (shape.strides && !shape.takes_length()) {
    throw InputError("--grid needs a kernel that takes the length: (in, out, n)");
  }
}

}  // namespace

std::vector<std::string> entries_for(const LaunchShape& shape, const Case& point) {
  if (shape.lesson == nullptr) {
    return needs_finisher(shape, point) ? std::vector{shape.entry, finisher(point)}
                                        : std::vector{shape.entry};
  }
  std::vector<std::string> entries = entries_of(as_lesson(shape), point);
  for (std::string& entry : entries) {
    rename(entry, shape.entry);
  }
  return entries;
}

Launchable make_launchable(const LaunchShape& shape, const Case& point, CompileRequest request) {
  require_sense(shape, point);
  Launchable launchable;
  if (shape.lesson != nullptr) {
    launchable = lesson_launchable(as_lesson(shape), point);
  } else if (shape.is_padded()) {
    launchable.remark =
        shape.takes_length()
            ? "its input is padded with the identity"
            : "as the kernel takes no length, its input is padded with the identity";
  }
  launchable.request = std::move(request);
  launchable.dynamic_shared_bytes = shape.shared_bytes;
  launchable.changes_input = launchable.changes_input || shape.writes_input;
  launchable.plan = [shape, point](uint64_t n, uint64_t resident_blocks) {
    Case sized = point;
    sized.n = n;
    return shape.lesson != nullptr ? plan_as_lesson(shape, sized, resident_blocks)
                                   : Passes(shape, sized).plan(resident_blocks);
  };
  return launchable;
}

}  // namespace wf::own
