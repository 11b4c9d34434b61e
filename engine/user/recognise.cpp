#include "engine/user/recognise.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/reference/generator.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/matrix.hpp"
#include "engine/user/observe.hpp"
#include "engine/user/trials.hpp"

namespace wf::user {
namespace {

/// Parts of the names of kernels that are easily taken for a wrong reduction.
constexpr auto other_algorithms = std::to_array<std::string_view>(
    {"scan", "prefix", "transpose", "histo", "sort", "softmax", "soft_max", "norm", "matmul",
     "gemm", "conv", "stencil", "dot", "argm"});

}  // namespace

std::optional<Op> other_operation(const ResolvedKernel& resolved) {
  const UserLaunch& config = resolved.config;
  Case point = resolved.point;
  point.pattern = Pattern::values;
  point.source = "15,18,12,31,14,7,19";
  const auto lengths =
      fit_sizes(launchable_lengths(config, point), {config.tile() * (config.strides ? 16 : 1)});
  if (config.lesson != nullptr || info_of(point.op).outputs != Outputs::number || lengths.empty() ||
      lengths[0] < 7 || lengths[0] > max_traced_elements) {
    return std::nullopt;
  }
  const uint64_t outputs = config.is_square ? lengths[0] : 2;
  point = with_length(point, config.shape, lengths[0], outputs);
  const Case compiled_for = with_length(resolved.point, config.shape, lengths[0], outputs);
  const Parameter* in = config.signature.find(Role::in);
  for (const Op op : {Op::sum, Op::min, Op::max, Op::sum_squares, Op::norm, Op::mean}) {
    point.op = op;
    point.type = in != nullptr ? in->type.value_or(point.type) : point.type;
    if (op == resolved.point.op || result_bytes(point) != result_bytes(compiled_for)) {
      continue;
    }
    // One block only, because the finishing kernel was compiled for the original operation.
    UserLaunch alone = config;
    alone.grid = config.strides ? 1 : 0;
    const sim::Job job = sim::make_job(
        make_launchable(alone, compiled_for, resolved.launchable.request), point, resolved.ptx, 1);
    const sim::JobOutcome outcome = sim::run_job(job, timed_input(point), false);
    if (same_value(outcome.result, outcome.expected.value)) {
      return op;
    }
  }
  return std::nullopt;
}

void require_checkable(const ResolvedKernel& resolved, Op op) {
  if (!info_of(op).basic && resolved.point.is_whole()) {
    throw InputError(fmt::format(
        "{} seems to find the {}, which Warpfold checks only in a kernel for rows or columns",
        printable(resolved.config.entry), id_of(op)));
  }
}

bool reduces_whole_tiles(const ResolvedKernel& resolved) {
  Coverage tiles = launchable_lengths(resolved.config, resolved.point);
  tiles.multiple = tiles.has(resolved.config.tile()) ? resolved.config.tile() : tiles.multiple;
  return passes_first_trials(resolved, tiles) || other_operation(resolved);
}

std::string why_left_out(const ResolvedKernel& resolved, const std::string& name, bool may_guess) {
  const UserLaunch& config = resolved.config;
  if (!may_guess) {
    return resolved.why_no_reduction;
  }
  const bool says_reduction = has_any(name, {"reduc"});
  if (const std::string& reason = resolved.why_no_reduction; !reason.empty()) {
    const bool may_be_a_bug =
        reason == writes_nothing || (reason == reads_nothing && config.takes_length());
    return says_reduction && may_be_a_bug && config.signature.parameters.size() <= 3 &&
                   !config.second
               ? ""
               : reason;
  }
  if (const auto op = other_operation(resolved)) {
    require_checkable(resolved, *op);
  }
  const auto* other =
      std::ranges::find_if(other_algorithms, [&](auto part) { return has_any(name, {part}); });
  return other == other_algorithms.end() || says_reduction || config.lesson != nullptr ||
                 reduces_whole_tiles(resolved)
             ? ""
             : fmt::format("its name has '{}', and its result is no sum, minimum or maximum",
                           *other);
}

}  // namespace wf::user
