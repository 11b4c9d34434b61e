#include "engine/session/inspecting.hpp"

#include "engine/trace/trace.hpp"

namespace wf {
namespace {

/// One empty choice, unless the list was asked for.
template <class T>
std::vector<std::optional<T>> choices(const std::vector<T>& list, bool asked) {
  return asked ? std::vector<std::optional<T>>(list.begin(), list.end())
               : std::vector<std::optional<T>>(1);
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
          requests.push_back({op, type, accumulate, block});
        }
      }
    }
  }
  return requests;
}

void fill_in(Sweep& sweep, const RequestedCase& requested, const Case& point) {
  sweep.types = requested.type ? sweep.types : std::vector{point.type};
  sweep.accumulates = requested.accumulate ? sweep.accumulates : std::vector{point.accumulate};
  sweep.blocks = requested.block ? sweep.blocks : std::vector{point.block};
}

std::optional<Soundness> inspect_plan(EngineClient& client, Plan& plan, AskedFor asked,
                                      const std::function<void(const Inspection&)>& tell,
                                      const StopFlag& stop) {
  std::optional<Inspection> worst;
  for (Sweep& sweep : plan.sweeps) {
    for (const RequestedCase& requested : requested_cases(sweep, asked)) {
      const auto found = client.inspect({plan.user.value(), requested}, stop);
      if (!found) {
        return std::nullopt;
      }
      tell(*found);
      // One that reads only floats is skipped for the other types of a list.
      if (found->soundness != Soundness::refused) {
        fill_in(sweep, requested, found->point);
        worst = !worst || rank_of(found->soundness) > rank_of(worst->soundness) ? found : worst;
      }
    }
  }
  if (!worst) {
    return Soundness::refused;
  }
  plan.user = annotated(*plan.user, *worst);
  return worst->soundness;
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
