#include "engine/user/all_reduce.hpp"

#include <algorithm>

#include "engine/core/accumulator.hpp"
#include "engine/reference/generator.hpp"
#include "engine/simulator/simulator.hpp"
#include "engine/user/ptx_text.hpp"

namespace wf::user {
namespace {

/// In one whole block, each of its `results` neighbours must write what the first does.
bool writes_copies(const ResolvedStage& stage) {
  const UserLaunch& config = stage.config;
  Case point = stage.point;
  point.n = config.block;
  point.pattern = Pattern::values;
  point.source =
      "3,1,4,1,5,9,2,6,5,3,8,7,12,10,14,11,16,13,18,15,20,17,22,19,24,21,26,23,28,25,30,27,0";
  std::vector<uint8_t> input(point.bytes());
  timed_input(point)(0, point.n, reinterpret_cast<std::byte*>(input.data()));
  const uint64_t cell = accumulator_bytes(point);
  sim::Simulator simulator(stage.code.ptx.code);
  const uint64_t in = simulator.allocate({"in", input.size(), 0, {}, input});
  const uint64_t out = simulator.allocate({"out", config.block * cell});
  sim::KernelCall call{stage.code.ptx.symbols.at(0), config.entry, 1, config.block,
                       config.shared_bytes,          {},           0, config.block_x};
  for (const Parameter& each : config.signature.parameters) {
    call.arguments.push_back(each.role == Role::in       ? in
                             : each.role == Role::out    ? out
                             : each.role == Role::length ? point.n
                             : each.role == Role::blocks ? 1
                                                         : each.value);
  }
  simulator.launch(call);
  const auto bytes =
      simulator.read_result(out, {.value_bytes = 1, .bytes = 1}, config.block * cell);
  for (uint64_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != bytes[i - i % (config.results * cell) + i % cell]) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<ResolvedStage> as_all_reduce(const ResolvedStage& stage) {
  const UserLaunch& config = stage.config;
  const bool has_barrier = has_instruction(stage.code.ptx, {"bar.sync", "barrier.sync"});
  const bool only_stores = config.output == Output::partials ||
                           (config.long_output && config.output == Output::last_block);
  const bool is_plain = config.items == 1 && !config.strides && !config.second &&
                        config.block % 32 == 0 && config.cluster == 1 && !config.narrow_output &&
                        config.shape == ShapeKind::whole && !config.loads_length() &&
                        config.signature.find(Role::scratch) == nullptr;
  const bool combines = has_barrier || has_instruction(stage.code.ptx, {"shfl.sync", "redux.sync"});
  if (!only_stores || !is_plain || !combines ||
      !has_any(config.entry, {"reduc", "sum", "min", "max"})) {
    return std::nullopt;
  }
  ResolvedStage adapted = stage;
  UserLaunch& copies = adapted.config;
  copies.output = Output::partials;
  copies.results = copies.partial_stride = has_barrier ? config.block : 32;
  copies.partials_per_block = config.block / copies.results;
  copies.relaunches = copies.long_output = false;
  adapted.why_no_reduction.clear();
  return writes_copies(adapted) ? std::optional(std::move(adapted)) : std::nullopt;
}

}  // namespace wf::user
