#include "engine/user/matrix.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/shape.hpp"
#include "engine/simulator/simulator.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/ptx_text.hpp"

namespace wf::user {
namespace {

/// Of the square matrix that a block is watched on: more than two of the largest blocks cover.
constexpr uint64_t watched_side = 2080;

bool names_columns(const Parameter& parameter) {
  return is_named(
      parameter, {"cols", "columns", "width", "w", "nx", "col_num", "tokens", "features", "inner"});
}

/// What one block accessed, in elements and outputs.
struct Footprint {
  uint64_t read_end = 0;
  uint64_t write_start = UINT64_MAX;
  uint64_t write_end = 0;
  uint64_t loaded_bytes = 0;
  std::set<uint64_t> stored;  // the outputs
  bool updates_output = false;
  bool writes_input = false;
};

/// Runs block (0, block_y), as the last one of its grid. The input is all zeros.
Footprint footprint_of(const UserLaunch& config, const Case& point, const CompiledCode& ptx,
                       uint64_t block_y) {
  Footprint seen;
  const auto watch = [&](const sim::GlobalAccess& access) {
    using Kind = sim::GlobalAccess::Kind;
    const auto start = static_cast<uint64_t>(std::max<int64_t>(access.offset, 0));
    if (access.buffer == "in") {
      seen.read_end = std::max(seen.read_end, (start + access.bytes) / size_of(point.type));
      seen.loaded_bytes += access.bytes;
      seen.writes_input = seen.writes_input || access.kind != Kind::load;
    } else if (access.buffer == "out") {
      const uint64_t output = start / output_bytes(point);
      seen.updates_output = seen.updates_output || access.kind != Kind::store;
      seen.stored.insert(output);
      seen.write_start = std::min(seen.write_start, output);
      seen.write_end =
          std::max(seen.write_end, (start + access.bytes - 1) / output_bytes(point) + 1);
    }
  };
  const uint64_t step_limit = 100'000 + 256 * std::min(point.n, 136 * config.block);
  sim::Simulator simulator(ptx.code, {.step_limit = step_limit, .watch = watch});
  sim::KernelCall call{
      ptx.symbols.at(0), config.entry, block_y + 1, config.block, config.shared_bytes, {}, 1,
      config.block_x,    block_y};
  for (const Parameter& parameter : config.signature.parameters) {
    uint64_t& value = call.arguments.emplace_back(parameter.value);
    if (parameter.is_pointer) {
      const bool is_input = parameter.role == Role::in;
      const std::vector<uint8_t> zeros(is_input ? point.bytes() : result_bytes(point));
      value = simulator.allocate({is_input ? "in" : "out", zeros.size(), 0, {}, zeros});
    } else if (parameter.role != Role::value) {
      value = parameter.role == Role::length ? point.extents().reduced : point.outputs();
    }
  }
  simulator.launch(call);
  return seen;
}

uint64_t divided_up(uint64_t count, uint64_t step) {
  return std::max<uint64_t>((count + step - 1) / step, 1);
}

[[noreturn]] void refuse_parameters(const UserLaunch& config) {
  throw InputError(fmt::format(
      "to reduce {}, {} needs the parameters (in, out, rows, cols); give any other integers "
      "with --arg NAME=VALUE",
      id_of(config.shape), printable(config.entry)));
}

void require_fit(const UserLaunch& config, const Case& point) {
  if (point.shape_kind() == ShapeKind::columns && point.extents().outer != 1) {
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

bool names_rows(const Parameter& parameter) {
  return is_named(parameter,
                  {"rows", "height", "m", "h", "ny", "row_num", "batch", "batch_size", "outer"});
}

bool names_matrix(const std::vector<std::string>& parameters) {
  bool rows = false;
  bool columns = false;
  for (const std::string& text : parameters) {
    const Parameter each = parse_parameter(text);
    columns = columns || names_columns(each) || (rows && is_named(each, {"n"}));
    rows = rows || names_rows(each);
  }
  return rows && columns;
}

void choose_matrix_roles(UserLaunch& config, std::vector<Parameter*> integers) {
  if (integers.size() > 2) {
    std::erase_if(integers, [](const Parameter* each) {
      return !names_rows(*each) && !names_columns(*each) && !is_named(*each, {"n"});
    });
  }
  if (integers.empty() || integers.size() > 2) {
    refuse_parameters(config);
  }
  if (integers.size() == 1) {
    integers[0]->role = Role::length;
    return;
  }
  const bool columns_first =
      names_columns(*integers[0]) || (names_rows(*integers[1]) && integers[1]->name.size() > 1);
  const bool length_first = columns_first == (config.shape == ShapeKind::rows);
  integers[0]->role = length_first ? Role::length : Role::outputs;
  integers[1]->role = length_first ? Role::outputs : Role::length;
}

void observe_tiling(UserLaunch& config, const Case& point, const CompiledCode& ptx) {
  const Signature& signature = config.signature;
  if ((signature.find(Role::outputs) == nullptr && !config.is_square) ||
      signature.find(Role::out) == nullptr || signature.find(Role::scratch) != nullptr) {
    refuse_parameters(config);
  }
  const uint64_t length = config.is_square ? watched_side : 136 * config.block;
  const Case one = with_length(point, config.shape, length, config.is_square ? length : 1);
  const Case many = config.is_square ? one : with_length(point, config.shape, 4, 12 * config.block);
  const Footprint of_many = footprint_of(config, many, ptx, 0);
  const Footprint of_one = config.is_square ? of_many : footprint_of(config, one, ptx, 0);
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
  if (tiling.has_y) {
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
  return !config.is_square && (goes_beyond(0) || (config.tiling.has_y && goes_beyond(2)));
}

LaunchPlan plan_matrix(const UserLaunch& config, const Case& point, uint64_t resident_blocks) {
  require_fit(config, point);
  if (point.outputs() == 0) {
    return {};
  }
  const Tiling& tiling = config.tiling;
  const uint64_t length = point.extents().reduced;
  uint64_t for_outputs = tiling.strides_outputs ? std::min(point.outputs(), resident_blocks) : 1;
  if (tiling.is_flat) {
    for_outputs = divided_up(point.n, tiling.elements);
  } else if (tiling.outputs != 0) {
    for_outputs = divided_up(point.outputs(), tiling.outputs);
  }
  for_outputs = config.grid != 0 ? config.grid : for_outputs;
  uint64_t for_elements = 1;
  if (tiling.has_y && tiling.elements != 0) {
    for_elements = divided_up(length, tiling.elements);
  } else if (tiling.strides_elements) {
    for_elements =
        std::min(divided_up(length, config.block), divided_up(resident_blocks, for_outputs));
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
  for (const Parameter& parameter : config.signature.parameters) {
    Argument& argument = launch.arguments.emplace_back(parameter.value);
    if (parameter.is_pointer) {
      argument = Pointer{parameter.role == Role::in ? Buffer::input : Buffer::result};
    } else if (parameter.role != Role::value) {
      argument = parameter.role == Role::length ? length : point.outputs();
    }
  }
  return {.launches = {std::move(launch)},
          .result_starts_at_identity = config.output == Output::atomic};
}

}  // namespace wf::user
