#include "engine/user/tiling.hpp"

#include <algorithm>
#include <set>

#include "engine/core/accumulator.hpp"
#include "engine/simulator/simulator.hpp"
#include "engine/text/text.hpp"
#include "engine/user/matrix.hpp"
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

/// How far along its row or column the last element that the block read is.
uint64_t reach_of(const UserLaunch& config, const Footprint& seen, uint64_t length) {
  const uint64_t last = std::max<uint64_t>(seen.read_end, 1) - 1;
  return !config.is_square                 ? seen.read_end
         : config.shape == ShapeKind::rows ? last % length + 1
                                           : last / length + 1;
}

}  // namespace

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
  const uint64_t reach = reach_of(config, of_one, length);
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

}  // namespace wf::user
