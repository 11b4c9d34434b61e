#include "engine/session/inspecting.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
#include "engine/trace/trace.hpp"

namespace wf {
namespace {

/// One empty choice, unless the list was asked for.
template <class T>
std::vector<std::optional<T>> choices(const std::vector<T>& list, bool asked) {
  return asked ? std::vector<std::optional<T>>(list.begin(), list.end())
               : std::vector<std::optional<T>>(1);
}

/// Adds what was found for one setting of the sweep.
void take(const Inspection& found, Sweep& sweep, AskedFor asked, InspectedPlan& result) {
  Soundness soundness = found.soundness;
  std::string summary = found.summary;
  if (asked.sizes) {
    soundness = found.covered;
    for (const Case& point : expand({&sweep, 1}, Unsupported::keep, result.plan.user->id)) {
      if (const Soundness there = soundness_at(found, point); rank_of(there) > rank_of(soundness)) {
        soundness = there;
        summary = found.coverage.one_shape ? fmt::format("not right for {}: it is {}",
                                                         describe_elements(point), found.summary)
                                           : fmt::format("not right at length {}: it is {}",
                                                         point.extents().reduced, found.summary);
      }
    }
  } else if (found.coverage != Coverage()) {
    fit_sweep(sweep, found.point, found.coverage);
    soundness = result.plan.task == Task::check ? soundness : found.covered;
  }
  if (result.soundness == Soundness::refused || rank_of(soundness) > rank_of(result.soundness)) {
    result.soundness = soundness;
    result.summary = summary;
    result.plan.user = annotated(*result.plan.user, found);
  }
}

/// One for each of the sweep's axes.
std::set<ShapeKind> shape_kinds(Sweep sweep) {
  std::set<ShapeKind> kinds = {first_input(sweep, Op::sum, Type::f32).shape_kind()};
  for (const std::string& axis : std::vector(sweep.axes)) {
    sweep.axes = {axis};
    kinds.insert(first_input(sweep, Op::sum, Type::f32).shape_kind());
  }
  return kinds;
}

/// The sweep's sizes, or the lengths of its rows or columns.
std::vector<uint64_t> lengths_of(const Sweep& sweep, ShapeKind shape, const std::string& id) {
  if (shape == ShapeKind::whole) {
    return sweep.sizes;
  }
  std::set<uint64_t> lengths;
  for (const Case& point : expand({&sweep, 1}, Unsupported::keep, id)) {
    if (point.shape_kind() == shape && point.segments.empty()) {
      lengths.insert(point.extents().reduced);
    }
  }
  return {lengths.begin(), lengths.end()};
}

}  // namespace

std::vector<RequestedCase> requested_cases(const Sweep& sweep, AskedFor asked) {
  const Sweep usual;
  const auto accumulates =
      choices(sweep.accumulates, asked.accumulate || sweep.accumulates != usual.accumulates);
  const auto blocks = choices(sweep.blocks, asked.block || sweep.blocks != usual.blocks);
  std::vector<RequestedCase> requests;
  for (const Op op : sweep.ops) {
    for (const auto& type : choices(sweep.types, !sweep.types.empty())) {
      for (const auto& accumulate :
           op == Op::sum ? accumulates : choices(usual.accumulates, true)) {
        for (const auto& block : blocks) {
          requests.push_back({.op = op,
                              .type = type,
                              .accumulate = accumulate,
                              .block = block,
                              .guess_op = !asked.op});
        }
      }
    }
  }
  std::vector<RequestedCase> all;
  for (const ShapeKind shape : shape_kinds(sweep)) {
    for (const uint64_t offset : sweep.offsets) {
      for (RequestedCase& request : requests) {
        request.shape = shape;
        request.offset = offset;
        all.push_back(request);
      }
    }
  }
  return all;
}

void fill_in(Sweep& sweep, const RequestedCase& requested, const Case& point) {
  sweep.ops = requested.guess_op ? std::vector{point.op} : sweep.ops;
  sweep.types = requested.type ? sweep.types : std::vector{point.type};
  sweep.accumulates = requested.accumulate ? sweep.accumulates : std::vector{point.accumulate};
  sweep.blocks = requested.block ? sweep.blocks : std::vector{point.block};
  if (requested.shape == ShapeKind::whole && !point.segments.empty()) {
    sweep.segments = {point.segments};
  } else if (requested.shape == ShapeKind::whole && !point.is_whole()) {
    sweep.widths = {point.shape.back()};
    sweep.axes = {std::to_string(point.axis)};
  }
}

void fit_sweep(Sweep& sweep, const Case& point, const Coverage& coverage) {
  if (coverage.one_shape) {
    sweep.sizes.clear();
    sweep.widths.clear();
    sweep.shapes = {format_shape(point.shape)};
  } else if (point.is_whole()) {
    sweep.sizes = fit_sizes(coverage, sweep.sizes.empty() ? default_sizes() : sweep.sizes);
  }
}

std::vector<std::string> shape_words(const Case& point, const Finding* finding) {
  const bool has_width = finding != nullptr && finding->width != 0;
  if (point.is_whole()) {
    return {};
  }
  if (!point.segments.empty()) {
    return {"--segments=" +
            (has_width ? fmt::format("uniform:{}", finding->width) : point.segments)};
  }
  if (point.shape.size() > 2) {
    return {"--shape=" + format_shape(point.shape), fmt::format("--axis={}", point.axis)};
  }
  return {fmt::format("--width={}", has_width ? finding->width : point.shape.back()),
          fmt::format("--axis={}", point.axis)};
}

std::optional<std::vector<InspectedPlan>> inspect_plan(EngineClient& client, const Plan& plan,
                                                       AskedFor asked, const TellInspection& tell,
                                                       const StopFlag& stop) {
  std::vector<InspectedPlan> results = {{plan}};
  for (size_t next = 0; next < results.size(); ++next) {
    for (size_t place = 0; place < plan.sweeps.size(); ++place) {
      for (RequestedCase requested : requested_cases(plan.sweeps[place], asked)) {
        if (asked.sizes && plan.task == Task::check) {
          requested.sizes = lengths_of(plan.sweeps[place], requested.shape, plan.user->id);
        }
        const auto found = client.inspect({*results[next].plan.user, requested, plan.device}, stop);
        if (!found) {
          return std::nullopt;
        }
        // The answer is about the first of them.
        results.resize(std::max(results.size(), found->entries.size()), {plan});
        for (size_t i = 0; i < found->entries.size(); ++i) {
          results[i].plan.user->entry = found->entries[i];
          results[i].plan.user->id = plan.user->id + ':' + found->entries[i];
        }
        tell(*results[next].plan.user, *found);
        // One that reads only floats is skipped for the other types of a list.
        if (found->soundness != Soundness::refused) {
          Sweep& sweep = results[next].plan.sweeps[place];
          fill_in(sweep, requested, found->point);
          take(*found, sweep, asked, results[next]);
        }
      }
    }
  }
  std::erase_if(results,
                [](const InspectedPlan& each) { return each.soundness == Soundness::refused; });
  return results;
}

Job job_for(const std::vector<InspectedPlan>& plans) {
  Job job = job_for(plans.at(0).plan);
  std::set<Case> seen(job.cases.begin(), job.cases.end());
  for (const InspectedPlan& each : std::span(plans).subspan(1)) {
    job.user_kernels.push_back(*each.plan.user);
    std::ranges::copy_if(job_for(each.plan).cases, std::back_inserter(job.cases),
                         [&](const Case& point) { return seen.insert(point).second; });
  }
  if (plans.size() > 1) {
    std::ranges::stable_sort(job.cases, [](const Case& a, const Case& b) {
      return std::tie(a.n, a.input()) < std::tie(b.n, b.input());
    });
  }
  return job;
}

const Finding* worst_finding(const Inspection& inspection) {
  const Finding* worst = nullptr;
  for (const Finding& finding : inspection.findings) {
    if (finding.n != 0 &&
        (worst == nullptr || rank_of(finding.severity) > rank_of(worst->severity))) {
      worst = &finding;
    }
  }
  return worst;
}

std::optional<Finding> gpu_finding(const Run& run, const std::string& id) {
  const Measurement* first = nullptr;
  for (const Measurement& m : run.points) {
    const bool bad = m.status == Status::wrong || m.status == Status::failed;
    first = bad && m.point.kernel == id && (first == nullptr || m.point.n < first->point.n) ? &m
                                                                                            : first;
  }
  if (first == nullptr) {
    return std::nullopt;
  }
  const uint64_t n = first->point.n;
  return Finding{Severity::error, 0,
                 "on the GPU, first at length " + std::to_string(n) + ": " + first->note,
                 n <= max_recorded_elements ? n : 0};
}

}  // namespace wf
