#include "engine/user/recognise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/reference/generator.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/matrix.hpp"
#include "engine/user/observe.hpp"
#include "engine/user/printed_result.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/trials.hpp"

namespace wf::user {
namespace {

/// Parts of the names of kernels that are easily taken for a wrong reduction.
constexpr auto other_algorithms =
    std::to_array<std::string_view>({"scan", "prefix", "cumsum", "transpose", "histo", "sort",
                                     "softmax", "soft_max", "matmul", "gemm", "stencil", "argm"});
/// These may be parts of other words too, as in sum_convergent.
constexpr auto short_names =
    std::to_array<std::string_view>({"abs", "norm", "conv", "dot", "square", "count"});
/// These count only in a name that does not speak of a reduction too.
constexpr auto rare_names = std::to_array<std::string_view>({"trans", "hillis"});

/// For a short whole array of these numbers.
std::optional<std::pair<double, double>> result_and_sum(const ResolvedKernel& resolved,
                                                        const char* numbers) {
  const auto lengths = fit_sizes(launchable_lengths(resolved.config, resolved.point), {7});
  if (lengths.empty() || lengths[0] > longest_trial) {
    return std::nullopt;
  }
  Case point = resolved.point;
  point.n = lengths[0];
  point.pattern = Pattern::values;
  point.source = numbers;
  try {
    const sim::JobOutcome outcome = sim::run_job(
        sim::make_job(resolved.launchable, point, resolved.ptx, 1), timed_input(point), false);
    const auto result = whole_text_as<double>(to_text(outcome.result));
    const auto sum = whole_text_as<double>(to_text(outcome.expected.value));
    return result && sum ? std::optional(std::pair(*result, *sum)) : std::nullopt;
  } catch (const Skipped&) {
    return std::nullopt;
  }
}

/// NaN if there is none.
double result_for(const ResolvedKernel& resolved, const char* numbers) {
  const auto found = result_and_sum(resolved, numbers);
  return found ? found->first : NAN;
}

/// Whether one block finds that for a tile of plain numbers, which few bugs would spoil.
bool plainly_computes(const ResolvedKernel& resolved, Op op) {
  const UserLaunch& config = resolved.config;
  const bool has_tiles = config.tiling.leaves_partials();
  const uint64_t tile = config.tile() * (config.strides ? 16 : 1);
  const auto lengths =
      fit_sizes(launchable_lengths(config, resolved.point),
                {has_tiles ? config.tiling.partial_elements
                           : std::max<uint64_t>(tile, resolved.point.is_whole() ? 0 : 7)});
  if (config.lesson != nullptr || config.exact ||
      info_of(resolved.point.op).outputs != Outputs::number || lengths.empty() ||
      (lengths[0] < 7 && !has_tiles) || lengths[0] > max_traced_elements) {
    return false;
  }
  const Case compiled_for =
      with_length(resolved.point, config.shape, lengths[0], config.is_square ? lengths[0] : 2);
  const Parameter* in = config.signature.find(Role::in);
  Case point = compiled_for;
  point.op = op;
  point.type = in != nullptr ? in->type.value_or(point.type) : point.type;
  point.pattern = Pattern::values;
  point.source = op == Op::absmax ? "15,-18,12,-31,14,7,19" : "15,18,12,31,14,7,19";
  if (result_bytes(point) != result_bytes(compiled_for)) {  // as for small integers
    const auto found = point.is_whole() && compares(op)
                           ? result_and_sum(resolved, point.source.c_str())
                           : std::nullopt;
    return found && found->first == (op == Op::max ? 31 : 7);
  }
  // One block only, because the finishing kernel was compiled for the original operation.
  UserLaunch alone = config;
  alone.grid = config.strides ? 1 : 0;
  sim::Job job = sim::make_job(make_launchable(alone, compiled_for, resolved.launchable.request),
                               point, resolved.ptx, 1);
  if (compares(op) && config.partials_per_block > 1 && !config.second && !config.narrow_output) {
    job.plan.result = std::get<Pointer>(job.plan.launches.back().arguments[0]);
    job.plan.launches.pop_back();  // the first warp has all seven numbers
  }
  const sim::JobOutcome outcome = sim::run_job(
      job, op == Op::product ? check_inputs(point, 0).front().generator : timed_input(point),
      false);
  return same_value(outcome.result, outcome.expected.value);
}

Coverage whole_tiles(const ResolvedKernel& resolved) {
  Coverage tiles = launchable_lengths(resolved.config, resolved.point);
  tiles.multiple = tiles.has(resolved.config.tile()) ? resolved.config.tile() : tiles.multiple;
  return tiles;
}

bool plainly_reduces(const ResolvedKernel& resolved) {
  return other_operation(resolved) ||
         (compares(resolved.point.op) && plainly_computes(resolved, resolved.point.op));
}

/// For a kernel that reads structures, which may be wider than the numbers that it is given.
bool reduces_as_numbers(const ResolvedKernel& resolved) {
  if (passes_first_trials(resolved, whole_tiles(resolved))) {
    return true;
  }
  const Verdict verdict =
      run_first_trials(resolved, launchable_lengths(resolved.config, resolved.point));
  return std::ranges::none_of(verdict.findings,
                              [](const Finding& each) {
                                return each.text.starts_with(id_of(FaultKind::out_of_bounds));
                              }) &&
         plainly_reduces(resolved);
}

bool is_given_result(const UserLaunch& config) {
  return std::ranges::any_of(config.signature.parameters, &Parameter::is_given_result);
}

/// As a norm or a variance does, and no sum.
bool ignores_sign(const ResolvedKernel& resolved) {
  if (resolved.point.op != Op::sum || resolved.config.lesson != nullptr ||
      !resolved.point.is_whole() || !is_float(resolved.point.type)) {
    return false;
  }
  const double result = result_for(resolved, "3,1,4");
  return result == result_for(resolved, "-3,-1,-4") && result != result_for(resolved, "6,2,8");
}

std::string why_by_name(const ResolvedKernel& resolved, const std::string& name,
                        std::span<const std::string_view> parts) {
  const auto part = std::ranges::find_if(parts, [&](auto each) { return has_any(name, {each}); });
  const bool is_plain = part == parts.end() || (has_any(name, {"reduc"}) && *part != "abs");
  return is_plain || resolved.config.lesson != nullptr || reduces_whole_tiles(resolved)
             ? ""
             : fmt::format("its name has '{}', and its result is no sum, minimum or maximum",
                           *part);
}

/// A number may choose between a sum and a statistic.
std::string other_argument(const ResolvedKernel& resolved) {
  const Parameter* number = resolved.config.signature.find(Role::value);
  return number != nullptr
             ? fmt::format(". For another {0}, see --arg {0}=VALUE", printable(number->name))
             : "";
}

}  // namespace

std::optional<Op> other_operation(const ResolvedKernel& resolved) {
  // Under another name it is a maximum that has lost the sign.
  if (names_absmax(resolved.config.entry) && plainly_computes(resolved, Op::absmax)) {
    return resolved.point.op != Op::absmax ? std::optional(Op::absmax) : std::nullopt;
  }
  for (const Op op :
       {Op::sum, Op::min, Op::max, Op::sum_squares, Op::norm, Op::mean, Op::product}) {
    if (op != resolved.point.op && plainly_computes(resolved, op)) {
      return op;
    }
  }
  return std::nullopt;
}

std::optional<Op> named_operation(const ResolvedKernel& resolved, const std::string& name) {
  // Its output starts at 0, which hides a minimum.
  if (resolved.config.result_index && resolved.point.op == Op::sum &&
      has_instruction(resolved.ptx, {".min."}) && result_for(resolved, "20,24,16") == 0) {
    return Op::min;
  }
  const bool says_max = has_any(name, {"max"});
  if (resolved.point.op != Op::sum || !resolved.point.is_whole() ||
      resolved.config.lesson != nullptr || says_max == has_any(name, {"min"}) ||
      has_any(name, {"sum", "add", "imal", "minus"})) {
    return std::nullopt;
  }
  return result_for(resolved, "20,24,16") <= 24 ? std::optional(says_max ? Op::max : Op::min)
                                                : std::nullopt;
}

std::optional<double> times_the_sum(const ResolvedKernel& resolved) {
  const auto found = result_and_sum(resolved, "3,1,4");
  return found ? std::optional(found->first / found->second) : std::nullopt;
}

bool gives_an_element(const ResolvedKernel& resolved) {
  const bool is_sum = resolved.point.op == Op::sum && resolved.config.lesson == nullptr;
  const auto found =
      is_sum && resolved.point.is_whole() ? result_and_sum(resolved, "20,24,16") : std::nullopt;
  return found && (found->first == 24 || found->first == 16);
}

void require_undivided(const ResolvedKernel& resolved) {
  if (resolved.point.op != Op::sum || resolved.config.levels ||
      !resolved.why_no_reduction.empty() || !is_float(resolved.point.type) ||
      !has_instruction(resolved.ptx, {"div.rn.f", "mul.f32", "mul.f64"})) {
    return;
  }
  if (plainly_computes(resolved, Op::mean)) {
    require_checkable(resolved, Op::mean);
  }
  // With one element that is not zero, it does not matter if a race loses the others.
  const auto found = result_and_sum(resolved, "3,0,0,0,0,0,0");
  const double divisor = found ? found->second / found->first : 1;
  if (divisor > 1.5 && divisor < 1e15 && std::abs(divisor / std::round(divisor) - 1) < 1e-6) {
    throw InputError(
        fmt::format("{} divides the sum by {:.0f}, and Warpfold checks a mean only in a kernel "
                    "for rows or columns{}",
                    printable(resolved.config.entry), divisor, other_argument(resolved)));
  }
}

void require_no_count(const ResolvedKernel& resolved) {
  if (resolved.point.op != Op::sum || !resolved.why_no_reduction.empty() ||
      has_any(resolved.config.entry, {"sum", "histo"})) {
    return;
  }
  const auto [result, sum] = result_and_sum(resolved, "3,1,4").value_or(std::pair(0.0, 0.0));
  if (result == sum || result != result_for(resolved, "6,2,8")) {
    return;
  }
  if (const double other = result_for(resolved, "0,5,0,0,1,7,0");
      other != result && !std::isnan(other)) {
    throw InputError(printable(resolved.config.entry) +
                     " seems to count elements or to find an index, as its result stays the same "
                     "when they are doubled. To check it as a sum anyway, use --op sum");
  }
}

void require_checkable(const ResolvedKernel& resolved, Op op) {
  if (!info_of(op).basic && resolved.point.is_whole()) {
    throw InputError(fmt::format(
        "{} seems to find the {}, which Warpfold checks only in a kernel for rows or columns{}",
        printable(resolved.config.entry), id_of(op), other_argument(resolved)));
  }
}

std::string advice_on_output(const UserLaunch& config) {
  const Parameter* out = config.signature.find(Role::out);
  return out != nullptr && config.shape == ShapeKind::whole && !config.second
             ? fmt::format(". If it works in an output as long as its input, give --arg {}=n",
                           printable(out->name))
             : "";
}

bool may_reduce(const ResolvedKernel& resolved) {
  return resolved.why_no_reduction.empty() &&
         launchable_lengths(resolved.config, resolved.point).longest != 1;
}

bool reduces_whole_tiles(const ResolvedKernel& resolved) {
  return passes_first_trials(resolved, whole_tiles(resolved)) || plainly_reduces(resolved);
}

void require_recognised(const ResolvedKernel& resolved) {
  const UserLaunch& config = resolved.config;
  const Parameter* in = config.signature.find(Role::in);
  // With C linkage, a type that is not known may be a typedef.
  if (in != nullptr && in->bytes == 0 && resolved.ptx.symbols.at(0).starts_with("_Z") &&
      !reduces_as_numbers(resolved)) {
    throw InputError(
        fmt::format("{} reads {}, and does not reduce that as an array of {}. To check it for one "
                    "member, give --arg {}=.MEMBER, or build each from a float as in --arg "
                    "'points[i]=Point(in[i], 0, 0)'",
                    printable(config.entry), printable(in->type_name), id_of(resolved.point.type),
                    printable(in->name)));
  }
  // It may print anything, such as one total from each thread.
  if (config.result_variable.find(printed_by) != std::string::npos &&
      (resolved.point.op != Op::sum || !passes_first_trials(resolved, whole_tiles(resolved)))) {
    throw InputError(printable(config.entry) +
                     " stores no result, and the numbers that it prints do not add up to the sum");
  }
  const bool has_others =
      config.shape != ShapeKind::whole && config.signature.find(Role::scratch) != nullptr;
  if ((config.results > 1 || has_others) && !is_given_result(config) &&
      !reduces_whole_tiles(resolved)) {
    throw InputError(
        printable(config.entry) +
        " has several results, and the first is none that Warpfold knows. To choose one, give "
        "--arg NAME=out, or for the second number of a structure --arg 'NAME=out[1]'");
  }
}

std::string why_another_algorithm(const ResolvedKernel& resolved, const std::string& name,
                                  bool guess_op) {
  if (const std::string reason = why_by_name(resolved, name, other_algorithms); !reason.empty()) {
    return reason;
  }
  if (!guess_op || has_any(name, {"reduc", "sum", "total", "add", "min", "max"})) {
    return {};
  }
  return ignores_sign(resolved) ? "its result does not change with the sign of its elements"
                                : why_by_name(resolved, name, rare_names);
}

std::string why_left_out(const ResolvedKernel& resolved, const std::string& name, bool may_guess,
                         bool guess_op) {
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
           : says_reduction && reason == writes_as_much && !config.second
               ? reason + advice_on_output(config)
               : reason;
  }
  if (const auto op = other_operation(resolved)) {
    require_checkable(resolved, *op);
  }
  const std::string reason = why_by_name(resolved, name, short_names);
  return reason.empty() ? why_another_algorithm(resolved, name, guess_op) : reason;
}

}  // namespace wf::user
