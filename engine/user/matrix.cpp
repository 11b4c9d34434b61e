#include "engine/user/matrix.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/shape.hpp"
#include "engine/simulator/simulator.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/helper_kernels.hpp"
#include "engine/user/matrix_roles.hpp"
#include "engine/user/ptx_text.hpp"

namespace wf::user {
namespace {

/// Of the square matrix that a block is watched on: more than two of the largest blocks cover.
constexpr uint64_t watched_side = 2080;

/// What one block accessed, in elements and outputs.
struct Footprint {
  uint64_t read_start = UINT64_MAX;
  uint64_t read_end = 0;
  uint64_t write_start = UINT64_MAX;
  uint64_t write_end = 0;
  uint64_t loaded_bytes = 0;
  std::set<uint64_t> stored;  // the outputs
  bool updates_output = false;
  bool writes_input = false;
  // Of its other pointers.
  std::set<std::string> read_others;
  std::set<std::string> written_others;
  uint64_t others_end = 0;  // in bytes
};

uint64_t extent_for(const Parameter& parameter, const UserLaunch& config, const Case& point) {
  const bool has_outer = config.signature.find(Role::outer) != nullptr;
  return parameter.role == Role::length     ? point.extents().reduced
         : parameter.role == Role::elements ? point.n
         : parameter.role == Role::outer    ? point.extents().outer
         : has_outer                        ? point.extents().inner
                                            : point.outputs();
}

/// For one output, of any of the kernel's results.
constexpr uint64_t widest_output = 8;

/// Runs block (block_x, block_y), as the last one of its grid. The input is all zeros.
Footprint footprint_of(const UserLaunch& config, const Case& point, const CompiledCode& ptx,
                       uint64_t block_y, uint64_t block_x = 0) {
  Footprint seen;
  const uint64_t cell =
      config.narrow_output ? config.signature.find(Role::out)->bytes : output_bytes(point);
  const auto watch = [&](const sim::GlobalAccess& access) {
    using Kind = sim::GlobalAccess::Kind;
    const auto start = static_cast<uint64_t>(std::max<int64_t>(access.offset, 0));
    if (access.buffer == "in") {
      seen.read_start = std::min(seen.read_start, start / size_of(point.type));
      seen.read_end = std::max(seen.read_end, (start + access.bytes) / size_of(point.type));
      seen.loaded_bytes += access.bytes;
      seen.writes_input = seen.writes_input || access.kind != Kind::load;
    } else if (access.buffer == "out") {
      const uint64_t output = start / cell;
      seen.updates_output = seen.updates_output || access.kind != Kind::store;
      seen.stored.insert(output);
      seen.write_start = std::min(seen.write_start, output);
      seen.write_end = std::max(seen.write_end, (start + access.bytes - 1) / cell + 1);
    } else if (whole_text_as<size_t>(access.buffer)) {
      (access.kind == Kind::load ? seen.read_others : seen.written_others).emplace(access.buffer);
      seen.others_end = std::max(seen.others_end, start + access.bytes);
    }
  };
  const uint64_t step_limit = 100'000 + 256 * std::min(point.n, 136 * config.block);
  sim::Simulator simulator(ptx.code, {.step_limit = step_limit, .watch = watch});
  const uint64_t blocks = (block_x + 1) * (block_y + 1);
  sim::KernelCall call{ptx.symbols.at(0), config.entry,        blocks,
                       config.block,      config.shared_bytes, {},
                       block_x + 1,       config.block_x,      blocks - 1};
  for (const Parameter& parameter : config.signature.parameters) {
    uint64_t& value = call.arguments.emplace_back(parameter.value);
    if (parameter.is_pointer) {
      const bool is_input = parameter.role == Role::in;
      const std::vector<uint8_t> zeros(is_input ? point.bytes() : result_bytes(point));
      const std::string name = is_input ? "in"
                               : parameter.role == Role::out
                                   ? "out"
                                   : std::to_string(call.arguments.size());
      value = simulator.allocate({name, zeros.size(), 0, {}, zeros});
    } else if (parameter.role != Role::value) {
      value = extent_for(parameter, config, point);
    }
  }
  simulator.launch(call);
  return seen;
}

/// `first` is of the first block, on one output. The next block may read the next tile of that, and
/// store its result elsewhere.
void find_partials(UserLaunch& config, const Case& one, const CompiledCode& ptx,
                   const Footprint& first) {
  if (config.is_square || config.narrow_output || !info_of(one.op).basic || finds_index(one.op) ||
      accumulator_bytes(one) != output_bytes(one) || first.updates_output || first.read_end < 2 ||
      first.stored.size() * size_of(one.type) >= first.loaded_bytes ||
      !has_instruction(ptx, {"%ctaid.y"})) {
    return;
  }
  for (const uint64_t y : {1, 0}) {
    const Footprint next = footprint_of(config, one, ptx, y, 1 - y);
    if (next.read_start > 1 && next.read_start < one.n && next.write_start == 1) {
      const Case three = with_length(one, config.shape, one.n, 3);
      config.tiling.partial_elements = next.read_start;
      config.tiling.partial_for_block = first.stored.size() == 1;
      config.tiling.partials_by_tile = footprint_of(config, three, ptx, y, 1 - y).write_start != 1;
      config.tiling.y_picks_outputs = y == 0;
      return;
    }
  }
}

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

/// Gives the launch its arguments, and the helper kernels that those need. `tiles` counts the
/// partial results of each output.
LaunchPlan with_arguments(Launch launch, const UserLaunch& config, const Case& point,
                          uint64_t tiles = 1) {
  LaunchPlan plan;
  const uint64_t count = point.outputs();
  const bool is_atomic = config.output == Output::atomic;
  const Tiling& tiling = config.tiling;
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
    const bool by_tile = tiling.partials_by_tile;
    plan.launches.push_back(
        elementwise(helper("finish_outputs", point, nullptr),
                    {out, plan.result, tiles, by_tile ? count : 1, by_tile ? 1 : tiles}, count));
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

std::string describe_shape(const InputSpec& input) {
  const std::string outputs =
      input.shape.size() > 2 ? "axis 1" : fmt::format("the {}", id_of(input.shape_kind()));
  return outputs + " of " + format_shape(input.shape);
}

void observe_tiling(UserLaunch& config, const Case& point, const CompiledCode& ptx) {
  const Signature& signature = config.signature;
  if ((signature.find(Role::outputs) == nullptr && !config.is_square) ||
      signature.find(Role::out) == nullptr) {
    refuse_parameters(config);
  }
  const uint64_t length = config.is_square ? watched_side : 136 * config.block;
  const Case one = with_length(point, config.shape, length, config.is_square ? length : 1);
  const Footprint of_one = footprint_of(config, one, ptx, 0);
  find_partials(config, one, ptx, of_one);
  const uint64_t few =
      config.tiling.leaves_partials() ? std::min<uint64_t>(config.tiling.partial_elements, 4) : 4;
  const Case many =
      config.is_square ? one : with_length(point, config.shape, few, 12 * config.block);
  const Footprint of_many = config.is_square ? of_one : footprint_of(config, many, ptx, 0);
  if (!std::ranges::includes(of_many.written_others, of_many.read_others) ||
      std::max(of_many.others_end / many.outputs(), of_one.others_end / one.outputs()) >
          widest_output) {
    refuse_parameters(config);
  }
  for (Parameter& each : config.signature.parameters) {
    each.is_cleared = each.role == Role::scratch && !of_many.read_others.empty();
  }
  Tiling& tiling = config.tiling;
  tiling.outputs =
      of_many.write_end >= many.outputs() ? 0 : std::max<uint64_t>(of_many.write_end, 1);
  // How far along its row or column the last element that the block read is.
  const uint64_t last = std::max<uint64_t>(of_one.read_end, 1) - 1;
  const uint64_t reach = !config.is_square                 ? of_one.read_end
                         : config.shape == ShapeKind::rows ? last % length + 1
                                                           : last / length + 1;
  tiling.elements = reach >= length ? 0 : reach;
  tiling.has_y = has_instruction(ptx, {"%ctaid.y"});
  if (tiling.has_y && !tiling.leaves_partials()) {
    const Footprint second = footprint_of(config, many, ptx, 1);
    tiling.y_picks_outputs = second.write_end != 0 && second.write_start != 0;
  }
  const bool reads_x = has_instruction(ptx, {"%nctaid.x"});
  const bool reads_y = has_instruction(ptx, {"%nctaid.y"});
  tiling.strides_outputs = tiling.y_picks_outputs ? reads_y : reads_x;
  tiling.strides_elements = tiling.has_y && (tiling.y_picks_outputs ? reads_x : reads_y);
  tiling.is_flat = !tiling.has_y && of_many.updates_output && tiling.elements != 0 &&
                   of_many.read_end == of_one.read_end && !config.is_square;
  config.output = of_many.updates_output ? Output::atomic : Output::partials;
  config.writes_input = of_many.writes_input || of_one.writes_input;
}

bool writes_a_matrix(const UserLaunch& config, const Case& point, const CompiledCode& ptx) {
  const Case wide = with_length(point, config.shape, watched_side, 4);
  const auto goes_beyond = [&](uint64_t block_y) {
    const Footprint seen = footprint_of(config, wide, ptx, block_y);
    return seen.write_end > watched_side * 3 / 2 ||
           (!seen.updates_output && seen.stored.size() > 4 &&
            seen.stored.size() * size_of(point.type) >= seen.loaded_bytes);
  };
  return !config.is_square && !config.tiling.leaves_partials() &&
         (goes_beyond(0) || (config.tiling.has_y && goes_beyond(2)));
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
