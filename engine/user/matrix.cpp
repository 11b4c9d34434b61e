#include "engine/user/matrix.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/shape.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/helper_kernels.hpp"

namespace wf::user {
namespace {

void require_fit(const UserLaunch& config, const Case& point) {
  if (point.shape_kind() == ShapeKind::columns && point.extents().outer != 1 &&
      !config.takes_middle_axis()) {
    throw Skipped("it takes a matrix, so it cannot reduce a middle axis");
  }
  const uint64_t length = point.extents().reduced;
  if (config.is_square && point.outputs() != length) {
    throw Skipped("it takes only square matrices");
  }
  if (const Coverage lengths = launchable_lengths(config, point); !lengths.has(length)) {
    throw Skipped(fmt::format("it works only {}, not for {}", describe(lengths), length));
  }
  // It probably computes an element's index in the type of its parameters.
  const uint64_t largest = config.signature.find(Role::length)->largest();
  if (std::max(point.n, point.outputs()) > largest) {
    throw Skipped(fmt::format("{} elements do not fit the kernel's integers, which hold up to {}",
                              point.n, largest));
  }
}

Launch finisher_of_tiles(const UserLaunch& config, const Case& point, Pointer partials,
                         uint64_t tiles) {
  const uint64_t count = point.outputs();
  const bool by_tile = config.tiling.partials_by_tile;
  return elementwise(
      helper("finish_outputs", point, nullptr),
      {partials, Pointer{Buffer::result}, tiles, by_tile ? count : 1, by_tile ? 1 : tiles}, count);
}

/// Gives the launch its arguments, and the helper kernels that those need. `tiles` counts the
/// partial results of each output.
LaunchPlan with_arguments(Launch launch, const UserLaunch& config, const Case& point,
                          uint64_t tiles = 1) {
  LaunchPlan plan;
  const uint64_t count = point.outputs();
  const bool is_atomic = config.output == Output::atomic;
  Pointer out{Buffer::result};
  for (const Parameter& parameter : config.signature.parameters) {
    Argument& argument = launch.arguments.emplace_back(parameter.value);
    if (parameter.role == Role::scratch) {
      argument = reserve_scratch(plan, count * widest_output);
      if (parameter.is_cleared) {
        plan.launches.push_back(
            elementwise(fill_with_zeros, {argument}, count * widest_output / sizeof(int)));
      }
    } else if (parameter.role == Role::out) {
      const uint64_t cell = config.narrow_output ? parameter.bytes : accumulator_bytes(point);
      argument = out =
          config.narrow_output || tiles > 1 ? reserve_scratch(plan, count * tiles * cell) : out;
    } else if (parameter.role != Role::value) {
      argument = parameter.is_pointer ? Argument(Pointer{Buffer::input})
                                      : extent_for(parameter, config, point);
    }
  }
  if (config.narrow_output && is_atomic) {
    plan.launches.push_back(
        elementwise(helper("fill_with_identity", point, &config), {out}, count));
  }
  plan.launches.push_back(std::move(launch));
  if (config.narrow_output) {
    plan.launches.push_back(
        elementwise(helper("widen", point, &config), {out, plan.result}, count));
  }
  if (tiles > 1) {
    plan.launches.push_back(finisher_of_tiles(config, point, out, tiles));
  }
  plan.result_starts_at_identity = is_atomic && !config.narrow_output;
  return plan;
}

LaunchPlan plan_exact(const UserLaunch& config, const Case& point) {
  const ExactLaunch& exact = *config.exact;
  if (!same_extents(point, exact.input)) {
    throw Skipped("it takes only " + describe_shape(exact.input));
  }
  return with_arguments({.entry = config.entry,
                         .grid = exact.blocks(),
                         .block = config.block,
                         .shared_bytes = config.shared_bytes,
                         .cooperative = config.cooperative,
                         .grid_x = exact.grid[0],
                         .block_x = config.block_x,
                         .grid_y = exact.grid[1],
                         .block_y = exact.block_y},
                        config, point);
}

}  // namespace

Case with_length(Case point, ShapeKind shape, uint64_t length, uint64_t outputs) {
  point.n = shape == ShapeKind::whole ? length : length * outputs;
  if (shape == ShapeKind::segments) {
    point.segments = fmt::format("uniform:{}", std::max<uint64_t>(length, 1));
    point.segment_count = RandomSegments{.mean = std::max<uint64_t>(length, 1)}.count(point.n);
  } else if (shape != ShapeKind::whole) {
    point.axis = shape == ShapeKind::rows ? 1 : 0;
    point.shape = {outputs, outputs};
    point.shape[point.axis] = length;
  }
  return point;
}

uint64_t extent_for(const Parameter& parameter, const UserLaunch& config, const Case& point) {
  const bool has_outer = config.signature.find(Role::outer) != nullptr;
  return parameter.role == Role::length     ? point.extents().reduced
         : parameter.role == Role::elements ? point.n
         : parameter.role == Role::outer    ? point.extents().outer
         : has_outer                        ? point.extents().inner
                                            : point.outputs();
}

std::string describe_shape(const InputSpec& input) {
  const std::string outputs =
      input.shape.size() > 2 ? "axis 1" : fmt::format("the {}", id_of(input.shape_kind()));
  return outputs + " of " + format_shape(input.shape);
}

std::vector<std::string> matrix_entries(const UserLaunch& config, const Case& point) {
  std::vector<std::string> entries = {config.entry};
  if (config.narrow_output) {
    entries = {config.entry, helper("fill_with_identity", point, &config),
               helper("widen", point, &config)};
  }
  if (config.tiling.leaves_partials()) {
    entries.push_back(helper("finish_outputs", point, nullptr));
  }
  if (config.clears_scratch()) {
    entries.emplace_back(fill_with_zeros);
  }
  return entries;
}

LaunchPlan plan_matrix(const UserLaunch& config, const Case& point, uint64_t resident_blocks) {
  if (config.exact) {
    return plan_exact(config, point);
  }
  require_fit(config, point);
  if (point.outputs() == 0) {
    return {};
  }
  const Tiling& tiling = config.tiling;
  const uint64_t length = point.extents().reduced;
  uint64_t for_outputs = tiling.strides_outputs ? std::min(point.outputs(), resident_blocks) : 1;
  if (tiling.is_flat) {
    for_outputs = blocks_for(point.n, tiling.elements);
  } else if (tiling.outputs != 0) {
    for_outputs = blocks_for(point.outputs(), tiling.outputs);
  }
  for_outputs = config.grid != 0 ? config.grid : for_outputs;
  uint64_t for_elements = 1;
  if (tiling.has_y && tiling.elements != 0) {
    for_elements = blocks_for(length, tiling.elements);
  } else if (tiling.strides_elements) {
    for_elements =
        std::min(blocks_for(length, config.block), blocks_for(resident_blocks, for_outputs));
  }
  if (const uint64_t y = tiling.y_picks_outputs ? for_outputs : for_elements; y > max_grid_rows) {
    throw Skipped(fmt::format("needs a gridDim.y of {}, and the limit is {}", y, max_grid_rows));
  }
  Launch launch{config.entry,
                for_outputs * for_elements,
                config.block,
                config.shared_bytes,
                config.cooperative,
                {},
                tiling.y_picks_outputs ? for_elements : for_outputs,
                config.block_x};
  const uint64_t tiles = !tiling.leaves_partials()  ? 1
                         : tiling.partial_for_block ? for_elements
                                                    : blocks_for(length, tiling.partial_elements);
  return with_arguments(std::move(launch), config, point, tiles);
}

}  // namespace wf::user
