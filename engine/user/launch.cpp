#include "engine/user/launch.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/shape.hpp"
#include "engine/core/sweep.hpp"
#include "engine/text/errors.hpp"
#include "engine/trace/trace.hpp"
#include "engine/user/helper_kernels.hpp"
#include "engine/user/levels.hpp"
#include "engine/user/matrix.hpp"

namespace wf::user {
namespace {

constexpr uint64_t widest_round = 8;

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
    throw InputError(
        fmt::format("an edit of {} must write one partial result per block", kernel.id));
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
  LaunchPlan plan = lesson_launchable(as_lesson(config), with_chunk(point))
                        .plan(point.n, config.grid != 0 ? config.grid : resident_blocks);
  for (Launch& launch : plan.launches) {
    if (rename(launch.entry, config.entry)) {
      launch.shared_bytes = config.shared_bytes;
    }
  }
  return plan;
}

/// Whether its partials must hold the identity before it runs.
bool needs_fill(const UserLaunch& stage) {
  if (stage.signature.find(Role::out) == nullptr) {
    return false;
  }
  return stage.output == Output::atomic_partials || stage.partials_per_block > 1 ||
         (stage.output == Output::atomic &&
          (stage.narrow_output || stage.second || stage.long_output || stage.results > 1)) ||
         (stage.second && !stage.second->takes_length());
}

uint64_t rounded_up(uint64_t count, uint64_t step) {
  return blocks_for(count, step) * step;
}

class Passes {
 public:
  Passes(const UserLaunch& config, const Case& point) : config_(config), point_(point) {}

  LaunchPlan plan(uint64_t resident_blocks) && {
    // A round of a grid-stride loop may be several blocks wide.
    const uint64_t round =
        config_.block * std::max(config_.items, config_.strides ? widest_round : 1);
    plan_.padded_tile = config_.is_padded() ? round * config_.cluster : 0;
    require_length();
    if (config_.levels) {
      add_levels(plan_, config_, point_);
      if (plan_.launches.empty()) {  // the result is the first element as it is
        plan_.result = add_finisher({{Buffer::input}, std::min<uint64_t>(point_.n, 1)}).at;
      }
      return std::move(plan_);
    }
    const uint64_t grid = first_grid(resident_blocks);
    reserve_workspace(grid);
    if (!config_.result_variable.empty()) {
      plan_.launches.push_back({variable_helper("clear_variable", point_, config_)});
      add_stage(config_, {{Buffer::input}, point_.n}, grid);
      plan_.launches.push_back({.entry = variable_helper("read_variable", point_, config_),
                                .arguments = {plan_.result}});
      return std::move(plan_);
    }
    Array left = add_stage(config_, {{Buffer::input}, point_.n}, grid);
    if (config_.second) {
      left = add_stage(*config_.second, left, later_grid(*config_.second, left.count));
    }
    while (left.count > 1 || left.narrow || left.first != 0) {
      left = config_.relaunches ? add_stage(config_, left, later_grid(config_, left.count))
                                : add_finisher(left);
    }
    plan_.result = left.at;
    return std::move(plan_);
  }

 private:
  struct Array {
    Pointer at;
    uint64_t count = 0;
    bool narrow = false;
    uint64_t stride = 1;
    uint64_t first = 0;
  };

  uint64_t with_padding(uint64_t count) const { return count + padding_of(plan_, count); }

  void require_length() const {
    const Parameter* length = config_.signature.find(Role::length);
    if (length != nullptr && with_padding(point_.n) / config_.unit > length->largest()) {
      throw Skipped(fmt::format("{} does not fit the kernel's n, which holds up to {}", point_.n,
                                length->largest()));
    }
    if (const Coverage lengths = launchable_lengths(config_, point_); !lengths.has(point_.n)) {
      throw Skipped(fmt::format("it works only {}, not for {}", describe(lengths), point_.n));
    }
  }

  uint64_t columns_of_blocks() const {
    return config_.is_matrix ? blocks_for(config_.unit, config_.block_x) : 0;
  }

  uint64_t first_grid(uint64_t resident_blocks) const {
    if (config_.is_matrix) {
      const uint64_t rows = blocks_for(point_.n / config_.unit, config_.block / config_.block_x);
      if (rows > max_grid_rows) {
        throw Skipped(
            fmt::format("needs {} rows of blocks, and a grid has at most {}", rows, max_grid_rows));
      }
      return rows * columns_of_blocks();
    }
    uint64_t grid = blocks_for(point_.n, config_.tile());
    if (config_.strides) {
      grid =
          std::min({grid, resident_blocks, config_.most_blocks != 0 ? config_.most_blocks : grid});
      grid = config_.grid != 0 ? config_.grid : grid;
    }
    return rounded_up(grid, std::max(config_.cluster, config_.grid_multiple));
  }

  static uint64_t later_grid(const UserLaunch& stage, uint64_t count) {
    return stage.strides || stage.one_block ? 1 : blocks_for(count, stage.tile());
  }

  void reserve_workspace(uint64_t grid) {
    for (const UserLaunch* stage = &config_; stage != nullptr; stage = stage->second.get()) {
      for (const Parameter& parameter : stage->signature.parameters) {
        if (parameter.role == Role::scratch) {
          const uint64_t bytes = rounded_up(parameter.value * std::max<uint64_t>(grid, 3), 16);
          const Pointer array = workspace_[&parameter] = reserve_scratch(plan_, bytes);
          if (parameter.is_cleared) {
            plan_.launches.push_back(elementwise(fill_with_zeros, {array}, bytes / sizeof(int)));
          }
        }
      }
    }
    plan_.zeroed_bytes = plan_.scratch_bytes;
  }

  Pointer output_for(const UserLaunch& stage, uint64_t cells, uint64_t grid) {
    if (stage.in_place || !stage.result_variable.empty()) {
      return {Buffer::input};
    }
    if (stage.long_output) {
      cells = std::max(point_.n, grid * stage.tile());
    } else if (cells == 1 && !stage.narrow_output && !stage.second && stage.results == 1) {
      plan_.result_starts_at_identity =
          stage.output == Output::atomic || stage.output == Output::atomic_partials;
      return {Buffer::result};
    }
    // A second kernel that takes no length reads a whole tile.
    const bool pads = stage.second && !stage.second->takes_length();
    cells = pads ? rounded_up(cells, stage.second->tile()) : with_padding(cells);
    const Parameter* out = stage.signature.find(Role::out);
    const uint64_t bytes =
        std::max<uint64_t>(accumulator_bytes(point_), out != nullptr ? out->bytes : 0);
    const Pointer array = reserve_scratch(plan_, cells * bytes * stage.results);
    if (needs_fill(stage)) {
      plan_.launches.push_back(elementwise(helper("fill_with_identity", point_, &stage), {array},
                                           cells * stage.results));
    }
    return array;
  }

  Pointer stored(const Parameter& parameter, uint64_t length) {
    const Pointer cell = reserve_scratch(plan_, parameter.bytes);
    plan_.launches.push_back({length_helper(parameter), 1, 1, 0, false, {cell, length}});
    return cell;
  }

  Array add_stage(const UserLaunch& stage, const Array& from, uint64_t grid) {
    const uint64_t partials =
        stage.partial_for_cluster ? grid / stage.cluster : grid * stage.partials_per_block;
    const bool has_one =
        stage.in_place ? stage.partial_stride == 0 : stage.output == Output::atomic;
    const uint64_t cells = has_one ? 1 : partials;
    const Pointer to = output_for(stage, cells, grid);
    const bool is_first = &stage == &config_;
    Launch launch{stage.entry,
                  grid,
                  stage.block,
                  stage.shared_bytes,
                  stage.cooperative,
                  {},
                  is_first ? columns_of_blocks() : 0,
                  stage.block_x};
    for (const Parameter& parameter : stage.signature.parameters) {
      Argument& argument = launch.arguments.emplace_back(parameter.value);
      if (parameter.role == Role::length) {
        const uint64_t length = (is_first ? with_padding(from.count) : from.count) / stage.unit;
        argument = parameter.is_pointer ? Argument(stored(parameter, length)) : length;
      } else if (parameter.role == Role::blocks) {
        argument = grid;
      } else if (parameter.role == Role::scratch) {
        argument = workspace_.at(&parameter);
      } else if (parameter.role != Role::value) {
        argument = parameter.role == Role::in ? from.at : to;
      }
    }
    plan_.launches.push_back(std::move(launch));
    return {to, stage.output == Output::last_block ? 1 : cells, stage.narrow_output,
            std::max<uint64_t>(stage.partial_stride, 1), stage.result_index.value_or(0)};
  }

  Array add_finisher(const Array& from) {
    const uint64_t grid = blocks_for(from.count, finisher_tile);
    const Pointer to = grid == 1 ? Pointer{Buffer::result}
                                 : reserve_scratch(plan_, grid * accumulator_bytes(point_));
    plan_.launches.push_back({helper("finish", point_, from.narrow ? &config_.last() : nullptr),
                              grid,
                              finisher_block,
                              0,
                              false,
                              {from.at, to, from.count, from.stride, from.first}});
    return {to, grid};
  }

  const UserLaunch& config_;
  const Case& point_;
  std::map<const Parameter*, Pointer> workspace_;
  LaunchPlan plan_;
};

/// The most integers whose sum is sure to fit in its narrow output; 0 for no limit.
uint64_t longest_that_fits(const UserLaunch& stage, const Case& point) {
  return stage.narrow_output && point.op == Op::sum && !is_float(point.type)
             ? stage.signature.find(Role::out)->largest() /
                   (size_of(point.type) == 1 ? UINT8_MAX : UINT16_MAX)
             : 0;
}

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
  if (config.lesson != nullptr && (config.padded || config.output == Output::last_block ||
                                   config.output == Output::atomic_partials)) {
    throw InputError("an edit of a lesson is not padded, and has that lesson's kind of output");
  }
  if (config.shape != ShapeKind::whole && (config.padded || config.second || config.cluster > 1)) {
    throw InputError("a kernel for rows or columns cannot have --pad, a second kernel or clusters");
  }
  if (config.shape != ShapeKind::whole && config.output == Output::atomic &&
      accumulator_bytes(point) != output_bytes(point)) {
    throw InputError(fmt::format("a {} cannot be combined by atomics", id_of(point.op)));
  }
  if (config.strides && !config.takes_length() && config.fixed_length == 0) {
    throw InputError("--grid needs a kernel that takes the length: (in, out, n)");
  }
}

}  // namespace

bool UserLaunch::clears_scratch() const {
  return std::ranges::any_of(signature.parameters, &Parameter::is_cleared);
}

bool UserLaunch::loads_length() const {
  const Parameter* length = signature.find(Role::length);
  return length != nullptr && length->is_pointer;
}

bool UserLaunch::takes_middle_axis() const {
  return signature.find(Role::outer) != nullptr && !tiling.has_y &&
         (tiling.outputs != 0 || tiling.strides_outputs);
}

bool UserLaunch::needs_finisher() const {
  const UserLaunch& stage = last();
  const bool leaves_partials =
      (stage.output == Output::partials || stage.output == Output::atomic_partials) &&
      !stage.one_block && (!in_place || partial_stride != 0) &&
      !(second ? stage.strides : grid == 1);
  return shape == ShapeKind::whole && result_variable.empty() &&
         (stage.narrow_output || stage.partials_per_block > 1 || stage.result_index > 0U ||
          (leaves_partials && !relaunches));
}

std::vector<std::string> entries_for(const UserLaunch& config, const Case& point) {
  if (config.lesson != nullptr) {
    std::vector<std::string> entries = lesson_launchable(as_lesson(config), point).request.entries;
    for (std::string& entry : entries) {
      rename(entry, config.entry);
    }
    return entries;
  }
  if (config.shape != ShapeKind::whole) {
    return matrix_entries(config, point);
  }
  std::vector<std::string> entries;
  const auto add = [&](bool needed, const std::string& entry) {
    if (needed && std::ranges::count(entries, entry) == 0) {
      entries.push_back(entry);
    }
  };
  for (const UserLaunch* stage : {&config, &config.last()}) {
    add(true, stage->entry);
    add(needs_fill(*stage), helper("fill_with_identity", point, stage));
    add(stage->clears_scratch(), fill_with_zeros);
    if (stage->loads_length()) {
      add(true, length_helper(*stage->signature.find(Role::length)));
    }
  }
  for (const char* name : {"clear_variable", "read_variable"}) {
    add(!config.result_variable.empty(), variable_helper(name, point, config));
  }
  add(config.needs_finisher() || config.cluster > 1, helper("finish", point, &config.last()));
  add(config.needs_finisher(), helper("finish", point, nullptr));
  return entries;
}

Coverage launchable_lengths(const UserLaunch& config, const Case& point) {
  if (config.exact) {
    const uint64_t length = config.exact->input.extents().reduced;
    return {.multiple = length, .longest = length, .one_shape = true};
  }
  if (config.shape != ShapeKind::whole) {
    // One element would prove nothing.
    const uint64_t covered = config.tiling.covered() > 1 ? config.tiling.covered() : 0;
    const uint64_t fitting = longest_that_fits(config, point);
    return {1, covered != 0 && fitting != 0 ? std::min(covered, fitting) : covered + fitting};
  }
  if (config.levels) {
    return lengths_of(*config.levels);
  }
  if (config.fixed_length != 0) {
    return {config.fixed_length, config.fixed_length};
  }
  Coverage lengths{config.is_padded() ? 1 : config.unit};
  const auto limit = [&](bool holds, uint64_t longest) {
    if (holds && (lengths.longest == 0 || longest < lengths.longest)) {
      lengths.longest = longest;
    }
  };
  limit(config.one_block, config.tile());
  limit(!config.strides && config.most_blocks != 0, config.most_blocks * config.tile());
  if (const Parameter* length = config.signature.find(Role::length)) {
    limit(length->largest() < INT32_MAX, length->largest() * config.unit / (config.padded ? 2 : 1));
  }
  const UserLaunch& last = config.last();
  const bool holds_total = last.output == Output::atomic || last.output == Output::last_block ||
                           last.grid == 1 || last.one_block;
  const uint64_t fitting = longest_that_fits(last, point);
  limit(holds_total && fitting > 1, fitting);  // one element would prove nothing
  return lengths;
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
    if (point.shape_kind() != config.shape) {
      throw Skipped(fmt::format("it reduces {}, so it needs a shape", id_of(config.shape)));
    }
    if (config.lesson != nullptr) {
      return plan_as_lesson(config, sized, resident_blocks);
    }
    return point.is_whole() ? Passes(config, sized).plan(resident_blocks)
                            : plan_matrix(config, sized, resident_blocks);
  };
  return launchable;
}

Launchable reshaped(const UserLaunch& config, const Case& point, const Launchable& made) {
  Launchable launchable = made;
  launchable.plan = make_launchable(config, point, {}).plan;
  return launchable;
}

}  // namespace wf::user
