#include "engine/simulator/trace_case.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "engine/compiler/compiler.hpp"
#include "engine/host/check_inputs.hpp"
#include "engine/host/patterns.hpp"
#include "engine/model/accumulator.hpp"
#include "engine/model/errors.hpp"
#include "engine/simulator/own_kernel.hpp"

namespace wf {
namespace {

using sim::Job;
using sim::JobOutcome;

constexpr uint64_t simulated_capability = 90;

/// No order of additions can be further off than this.
bool within_rounding(const Case& point, const JobOutcome& outcome) {
  const auto* result = std::get_if<double>(&outcome.result);
  const bool single = accumulator_of(point) == Scalar::f32;
  if (point.op != Op::sum || result == nullptr ||
      !(outcome.sum_of_sizes < (single ? 0x1p127 : 0x1p1023))) {
    return true;  // a partial result may overflow or underflow, so there is no bound
  }
  const long double unit = single ? 0x1p-23 : 0x1p-52;
  return std::abs(*result - *outcome.expected.unrounded) <=
         static_cast<long double>(point.n) * unit * outcome.sum_of_sizes;
}

/// A float sum or product may differ from the exact one by its rounding. Whether that is all is
/// then decided on an input that every order reduces to the same bits.
void judge(const Job& job, const JobOutcome& outcome, Trace& trace) {
  trace.correct = same_value(outcome.result, outcome.expected.value);
  if (trace.result.empty() || !outcome.expected.unrounded || trace.correct ||
      !within_rounding(job.point, outcome)) {
    return;
  }
  const CheckInput check = check_inputs(job.point).front();
  const JobOutcome checked = sim::run_job(job, check.generator, false);
  trace.correct = same_value(checked.result, checked.expected.value);
  trace.notes.push_back(
      trace.correct
          ? fmt::format("The result differs from the exact one by rounding: it is exact on {}.",
                        check.name)
          : fmt::format("The result is wrong on {}: {} for {}.", check.name,
                        to_text(checked.result), to_text(checked.expected.value)));
}

Trace labelled(Trace trace, const Case& point, std::string_view source_name,
               std::string_view source) {
  trace.kernel = point.kernel;
  trace.op = id_of(point.op);
  trace.type = id_of(point.type);
  trace.n = point.n;
  trace.source_name = source_name;
  trace.source = source;
  return trace;
}

Trace simulate(const std::function<Job(CodeKind)>& make_job, const TraceOptions& options) {
  const Job job = make_job(CodeKind::ptx);
  const Generator input = timed_input(job.point);
  JobOutcome outcome = sim::run_job(job, input, options.steps && !options.debug_ptx);
  Trace trace = std::move(outcome.trace);
  trace.result = to_text(outcome.result);
  trace.expected = to_text(outcome.expected.value);
  if (!outcome.expected.remark.empty()) {
    trace.notes.push_back(fmt::format("Note: {}.", outcome.expected.remark));
  }
  judge(job, outcome, trace);
  if (options.steps && options.debug_ptx) {
    Trace debug = sim::run_job(make_job(CodeKind::debug_ptx), input, true).trace;
    if (debug.unsupported.empty() && debug.launches.size() <= trace.launches.size()) {
      trace.recording = std::move(debug.recording);
      trace.recording->debug_ptx = true;
    } else {
      trace.recording = sim::run_job(job, input, true).trace.recording;
      trace.notes.emplace_back(
          "The steps are those of the optimised PTX: with -G the kernel does not run as far.");
    }
  }
  return trace;
}

std::string why_not_simulated(const KernelInfo& kernel) {
  if (kernel.backend == Backend::cpu) {
    return "it runs on the CPU";
  }
  if (kernel.backend != Backend::lesson) {
    return "it is a library call";
  }
  return kernel.shape.finish == Finish::grid_sync ? "it synchronises the whole grid" : "";
}

CompiledCode compile_own(const OwnKernel& kernel, CodeKind kind) {
  CompileRequest request{kernel.file_name, kernel.source, {}, kind, simulated_capability};
  if (!kernel.entry.empty()) {
    request.entries = {kernel.entry};
  }
  return compile(request);
}

}  // namespace

void require_traceable_size(const Case& point, const TraceOptions& options) {
  if (point.n > max_traced_elements) {
    throw InputError(fmt::format("{} elements are too many to simulate; the limit is {}", point.n,
                                 max_traced_elements));
  }
  if (options.steps && point.n > max_recorded_elements) {
    throw InputError(fmt::format("{} elements are too many to record step by step; the limit is {}",
                                 point.n, max_recorded_elements));
  }
}

std::optional<Type> input_type_of(const OwnKernel& kernel) {
  return sim::declared_input_type(kernel, compile_own(kernel, CodeKind::ptx));
}

Trace trace_case(const Case& point, const TraceOptions& options) {
  require_traceable_size(point, options);
  const KernelInfo& kernel = kernel_named(point.kernel);
  if (std::string reason = why_not_simulated(kernel); !reason.empty()) {
    return labelled({.unsupported = std::move(reason)}, point, "", "");
  }
  if (const std::string reason = why_unsupported(kernel, point); !reason.empty()) {
    throw InputError(reason);
  }
  const auto make_job = [&](CodeKind kind) {
    const CompileRequest request = lesson_request(kernel, point, kind, simulated_capability);
    CompiledCode compiled = compile(request);
    Job job{point, plan_launches(kernel, point, simulated_resident_threads / point.block),
            std::move(compiled.code)};
    for (size_t i = 0; i < request.entries.size(); ++i) {
      job.symbols[request.entries[i]] = compiled.symbols[i];
    }
    return job;
  };
  return labelled(simulate(make_job, options), point, kernel.source_path(), kernel.source());
}

Trace trace_own_kernel(const OwnKernel& given, const Case& point, const TraceOptions& options) {
  OwnKernel kernel = given;
  kernel.items_per_thread = std::max<uint64_t>(kernel.items_per_thread, 1);
  require_traceable_size(point, options);
  std::string shape;
  const auto make_job = [&](CodeKind kind) {
    Job job = sim::plan_own_kernel(kernel, point, compile_own(kernel, kind));
    shape = sim::describe_shape(kernel, job);
    return job;
  };
  Trace trace = labelled(simulate(make_job, options), point, kernel.file_name, kernel.source);
  trace.kernel = kernel.file_name;
  trace.notes.insert(trace.notes.begin(), shape);
  return trace;
}

}  // namespace wf
