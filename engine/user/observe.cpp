#include "engine/user/observe.hpp"

#include <algorithm>

#include "engine/core/accumulator.hpp"
#include "engine/reference/generator.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/text/errors.hpp"

namespace wf::user {
namespace {

/// More than any thread takes without a loop over the grid.
constexpr uint64_t offered_items = 136;

ObservedAccesses by_instructions(const UserLaunch& config, std::string_view ptx) {
  const auto has = [&](std::string_view text) { return ptx.find(text) != ptx.npos; };
  if (config.lesson != nullptr) {
    return {};
  }
  return {.strides = config.takes_length() && has("%nctaid"),
          .output = has("atom.global") || has("red.global") ? Output::atomic : Output::partials,
          .writes_input = !config.signature.in_is_const};
}

class Watcher {
 public:
  Watcher(const Recording& recording, const Case& point)
      : recording_(recording), point_(point), read_(point.n) {}

  void see(const Operation& operation) {
    if (operation.kind > OperationKind::atomic) {
      return;
    }
    for (const Transfer& transfer : operation.transfers) {
      const TraceBuffer& buffer = recording_.buffers[transfer.buffer];
      const bool writes = operation.kind != OperationKind::load;
      if (buffer.is_input) {
        observed_.writes_input = observed_.writes_input || writes;
        if (!writes) {
          read_[std::min(transfer.offset / size_of(point_.type), point_.n - 1)] = true;
        }
      } else if (writes && buffer.space == MemorySpace::global) {
        const bool atomic = operation.kind == OperationKind::atomic;
        (buffer.name != "result" ? takes_ticket_
         : atomic                ? adds_
                                 : stores_) |= atomic || buffer.name == "result";
      }
    }
  }

  ObservedAccesses observed(bool takes_length) {
    // Rounded, so that a few elements too many or too few show as the mistake that they are.
    const uint64_t read = std::ranges::count(read_, true);
    const uint64_t items = (read + point_.block / 2) / point_.block;
    const bool reached_end = std::find(read_.end() - static_cast<ptrdiff_t>(point_.n / 32),
                                       read_.end(), true) != read_.end();
    observed_.strides = takes_length && items > 8 && reached_end;
    observed_.items = reached_end && items > 8 ? 0 : items;
    observed_.reads_input = read > 0;
    if (adds_ || stores_) {
      observed_.output = adds_           ? Output::atomic
                         : takes_ticket_ ? Output::last_block
                                         : Output::partials;
    }
    return observed_;
  }

 private:
  const Recording& recording_;
  const Case& point_;
  std::vector<bool> read_;
  ObservedAccesses observed_;
  bool stores_ = false;        // in the result
  bool adds_ = false;          // to it, atomically
  bool takes_ticket_ = false;  // by an atomic on a variable of its own
};

/// Other lessons have launches that only their own plan fits.
bool can_be_watched(const KernelInfo& lesson, const Case& point) {
  const Finish finish = lesson.config.finish;
  return finish == Finish::relaunch || finish == Finish::atomic ||
         (finish == Finish::relaunch_in_input && accumulates_in_element_type(point));
}

/// One block, with this many elements for each of its threads.
sim::Job offer(UserLaunch config, Case point, const DeviceCode& code, uint64_t items) {
  point.n = items * point.block;
  point.n = config.signature.longest != 0 ? std::min(point.n, config.signature.longest) : point.n;
  point.pattern = Pattern::ones;
  config.items = items;
  config.strides = false;
  config.output = config.lesson != nullptr ? config.output : Output::atomic;
  config.shared_bytes = 32 * point.block;
  sim::Job job = sim::make_job(make_launchable(config, point, code.request), point, code.ptx, 1);
  if (!job.plan.result_starts_at_identity && job.plan.launches.size() > 1) {
    // The launch that sets the identity is no habit of the kernel's.
    job.plan.launches.erase(job.plan.launches.begin());
    job.plan.result_starts_at_identity = true;
  }
  job.step_limit = 100'000;  // one that never ends is for the trials to find
  return job;
}

/// One that read to the end without knowing the grid has a long share, or does it all alone.
void look_further(ObservedAccesses& observed, const UserLaunch& config, const Case& point,
                  const DeviceCode& code) {
  const sim::Job job = offer(config, point, code, 8 * offered_items);
  const Trace trace = sim::run_job(job, timed_input(job.point), false).trace;
  const uint64_t read = total_counts(trace).global_load_bytes / size_of(point.type);
  if (read + point.block >= job.point.n || !trace.faults.empty()) {
    observed.grid = 1;
  } else {
    observed.strides = false;
    observed.items = (read + point.block / 2) / point.block;
  }
}

}  // namespace

ObservedAccesses observe(const UserLaunch& config, const Case& point, const DeviceCode& code) {
  if (config.lesson != nullptr && !can_be_watched(*config.lesson, point)) {
    return {};
  }
  const std::string_view ptx = body_of(code.ptx);
  try {
    const sim::Job job = offer(config, point, code, offered_items);
    const Trace trace = sim::run_job(job, timed_input(job.point), true).trace;
    if (!trace.unsupported.empty()) {
      return by_instructions(config, ptx);
    }
    Watcher watcher(*trace.recording, job.point);
    for (const Step& step : trace.recording->steps) {
      std::ranges::for_each(step.operations, [&](const Operation& each) { watcher.see(each); });
    }
    ObservedAccesses observed = watcher.observed(config.takes_length());
    if (trace.recording->truncated ||
        std::ranges::count(trace.faults, FaultKind::step_limit, &Fault::kind) > 0) {
      const bool writes_input = observed.writes_input;
      observed = by_instructions(config, ptx);
      observed.writes_input = writes_input;
    } else if (observed.strides && ptx.find("%nctaid") == ptx.npos) {
      look_further(observed, config, point, code);
    }
    return observed;
  } catch (const InputError&) {  // PTX that it cannot read
    return by_instructions(config, ptx);
  }
}

std::string_view body_of(const CompiledCode& ptx) {
  const std::string_view text = ptx.code;
  const size_t start = std::min(text.find(".entry " + ptx.symbols.at(0) + '('), text.size());
  // A function that is not inlined stands outside the entry.
  const std::string_view body = text.substr(start, text.find(".entry ", start + 1) - start);
  return body.find("call.uni") == body.npos ? body : text;
}

}  // namespace wf::user
