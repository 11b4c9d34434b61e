#include "engine/user/launch.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/sweep.hpp"
#include "engine/text/errors.hpp"
#include "engine/trace/trace.hpp"

namespace wf::user {
namespace {

constexpr uint64_t max_items_per_thread = 4096;
constexpr uint64_t widest_round = 8;
constexpr uint64_t max_shared_bytes = 227 * 1024;

// As in kernels/ladder/common/finish.cuh.
constexpr uint64_t finisher_block = 256;
constexpr uint64_t finisher_tile = 8 * finisher_block;

KernelInfo as_lesson(const UserLaunch& config) {
  KernelInfo kernel = *config.lesson;
  LaunchConfig& launch = kernel.config;
  launch.loads = static_cast<unsigned>(config.items);
  launch.vector_loads = false;  // `items` counts elements
  launch.grid_stride = config.strides;
  if (launch.finish == Finish::relaunch || launch.finish == Finish::atomic) {
    launch.finish = config.output == Output::atomic ? Finish::atomic : Finish::relaunch;
  }
  if (launch.finish == Finish::relaunch_in_input && config.output == Output::atomic) {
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

LaunchPlan plan_as_lesson(const UserLaunch& config, const Case& point, uint64_t resident_blocks) {
  LaunchPlan plan = plan_launches(as_lesson(config), with_chunk(point),
                                  config.grid != 0 ? config.grid : resident_blocks);
  for (Launch& launch : plan.launches) {
    if (rename(launch.entry, config.entry)) {
      launch.shared_bytes = config.shared_bytes;
    }
  }
  return plan;
}

bool needs_finisher(const UserLaunch& config, const Case& point) {
  return config.output == Output::partials && !accumulates_in_element_type(point);
}

std::string finisher(const Case& point) {
  return fmt::format("warpfold::finish<warpfold::{}>", accumulator_operation_name(point));
}

class Passes {
 public:
  Passes(const UserLaunch& config, const Case& point)
      : config_(config), point_(point), tile_(point.block * config.items) {}

  LaunchPlan plan(uint64_t resident_blocks) && {
    // A round of a grid-stride loop may be several blocks wide.
    const uint64_t round =
        config_.strides ? point_.block * std::max(config_.items, widest_round) : tile_;
    plan_.padded_tile = config_.is_padded() ? round : 0;
    if (config_.takes_length() && with_padding(point_.n) > config_.signature.longest) {
      throw Skipped(fmt::format("{} does not fit the kernel's n, which holds up to {}", point_.n,
                                config_.signature.longest));
    }
    if (config_.one_block && point_.n > tile_) {
      throw Skipped(
          fmt::format("it pays no heed to blockIdx, so it takes at most {} elements", tile_));
    }
    plan_.result_starts_at_identity = config_.output == Output::atomic;
    uint64_t grid = blocks_for(point_.n, tile_);
    if (config_.strides) {
      grid = config_.grid != 0 ? config_.grid : std::min(grid, resident_blocks);
    }
    add_own(point_.n, grid);
    if (config_.output == Output::last_block) {
      plan_.result = from_;
    }
    while (from_ != plan_.result) {
      const uint64_t count = plan_.launches.back().grid;
      if (needs_finisher(config_, point_)) {
        add_finisher(count);
      } else if (!config_.strides && tile_ == 1) {
        throw InputError("blocks that take one element each never come to one result");
      } else {
        add_own(count, config_.strides ? 1 : blocks_for(count, tile_));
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
    if (grid == 1 || config_.output == Output::atomic) {
      return {Buffer::result};
    }
    const uint64_t cells = with_padding(grid);
    return reserve_scratch(plan_, cells * accumulator_bytes(point_));
  }

  void add_own(uint64_t count, uint64_t grid) {
    const Pointer to = output_for(grid);
    Launch launch{config_.entry, grid, point_.block, config_.shared_bytes};
    for (const Role role : config_.signature.roles) {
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

  const UserLaunch& config_;
  const Case& point_;
  uint64_t tile_;
  Pointer from_{Buffer::input};
  LaunchPlan plan_;
};

void require_sense(const UserLaunch& config, const Case& point) {
  if (config.items > max_items_per_thread) {
    throw InputError(
        fmt::format("a thread takes 1 to {} items, not {}", max_items_per_thread, config.items));
  }
  if (config.shared_bytes > max_shared_bytes) {
    throw InputError(fmt::format("a block has at most {} bytes of shared memory, not {}",
                                 max_shared_bytes, config.shared_bytes));
  }
  if (config.grid > max_traced_elements) {
    throw InputError(
        fmt::format("a grid has up to {} blocks, not {}", max_traced_elements, config.grid));
  }
  if (point.op == Op::histogram && config.output != Output::atomic) {
    throw InputError("a histogram needs --output atomic");
  }
  if (config.lesson != nullptr && (config.padded || config.output == Output::last_block)) {
    throw InputError("an edit of a lesson is not padded, and has that lesson's kind of output");
  }
  if (config.strides && !config.takes_length()) {
    throw InputError("--grid needs a kernel that takes the length: (in, out, n)");
  }
}

}  // namespace

std::vector<std::string> entries_for(const UserLaunch& config, const Case& point) {
  if (config.lesson == nullptr) {
    return needs_finisher(config, point) ? std::vector{config.entry, finisher(point)}
                                         : std::vector{config.entry};
  }
  std::vector<std::string> entries = entries_of(as_lesson(config), point);
  for (std::string& entry : entries) {
    rename(entry, config.entry);
  }
  return entries;
}

Launchable make_launchable(const UserLaunch& config, const Case& point, CompileRequest request) {
  require_sense(config, point);
  Launchable launchable;
  if (config.lesson != nullptr) {
    launchable = lesson_launchable(as_lesson(config), point);
  } else if (config.is_padded()) {
    launchable.remark =
        config.takes_length()
            ? "its input is padded with the identity"
            : "as the kernel takes no length, its input is padded with the identity";
  }
  launchable.request = std::move(request);
  launchable.dynamic_shared_bytes = config.shared_bytes;
  launchable.changes_input = launchable.changes_input || config.writes_input;
  launchable.plan = [config, point](uint64_t n, uint64_t resident_blocks) {
    Case sized = point;
    sized.n = n;
    return config.lesson != nullptr ? plan_as_lesson(config, sized, resident_blocks)
                                    : Passes(config, sized).plan(resident_blocks);
  };
  return launchable;
}

}  // namespace wf::user
