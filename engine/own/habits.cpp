#include "engine/own/habits.hpp"

#include <algorithm>

#include "engine/host/patterns.hpp"
#include "engine/model/accumulator.hpp"
#include "engine/model/errors.hpp"
#include "engine/simulator/plan_runner.hpp"

namespace wf::own {
namespace {

/// More than any thread takes without a loop over the grid.
constexpr uint64_t offered_items = 136;

Habits by_instructions(const LaunchShape& shape, std::string_view ptx) {
  const auto has = [&](std::string_view text) { return ptx.find(text) != ptx.npos; };
  if (shape.lesson != nullptr) {
    return {};
  }
  return {.strides = shape.takes_length() && has("%nctaid"),
          .output = has("atom.global") || has("red.global") ? Output::atomic : Output::partials,
          .writes_input = !shape.signature.in_is_const};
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
        habits_.writes_input = habits_.writes_input || writes;
        read_[std::min(transfer.offset / size_of(point_.type), point_.n - 1)] = true;
      } else if (writes && buffer.name == "result" && habits_.output != Output::atomic) {
        habits_.output =
            operation.kind == OperationKind::atomic ? Output::atomic : Output::partials;
      }
    }
  }

  Habits habits(bool takes_length) {
    // Rounded, so that a few elements too many or too few show as the mistake that they are.
    const uint64_t read = std::ranges::count(read_, true);
    const uint64_t items = (read + point_.block / 2) / point_.block;
    const bool reached_end = std::find(read_.end() - static_cast<ptrdiff_t>(point_.n / 32),
                                       read_.end(), true) != read_.end();
    habits_.strides = takes_length && items > 8 && reached_end;
    habits_.items = reached_end && items > 8 ? 0 : items;
    return habits_;
  }

 private:
  const Recording& recording_;
  const Case& point_;
  std::vector<bool> read_;
  Habits habits_;
};

/// Other lessons have launches that only their own plan fits.
bool can_be_watched(const KernelInfo& lesson, const Case& point) {
  const Finish finish = lesson.shape.finish;
  return finish == Finish::relaunch || finish == Finish::atomic ||
         (finish == Finish::relaunch_in_input && accumulates_in_own_type(point));
}

}  // namespace

Habits watch(LaunchShape shape, Case point, const DeviceCode& code) {
  if (shape.lesson != nullptr && !can_be_watched(*shape.lesson, point)) {
    return {};
  }
  point.n = offered_items * point.block;
  point.n = shape.signature.longest != 0 ? std::min(point.n, shape.signature.longest) : point.n;
  point.pattern = Pattern::ones;
  shape.items = offered_items;
  shape.strides = false;
  shape.output = shape.lesson != nullptr ? shape.output : Output::atomic;
  shape.shared_bytes = 32 * point.block;
  try {
    sim::Job job = sim::make_job(make_launchable(shape, point, code.request), point, code.ptx, 1);
    if (!job.plan.result_starts_at_identity && job.plan.launches.size() > 1) {
      // The launch that sets the identity is no habit of the kernel's.
      job.plan.launches.erase(job.plan.launches.begin());
      job.plan.result_starts_at_identity = true;
    }
    const Trace trace = sim::run_job(job, timed_input(point), true).trace;
    if (trace.unsupported.empty()) {
      Watcher watcher(*trace.recording, point);
      for (const Step& step : trace.recording->steps) {
        std::ranges::for_each(step.operations, [&](const Operation& each) { watcher.see(each); });
      }
      Habits habits = watcher.habits(shape.takes_length());
      if (trace.recording->truncated) {
        habits = by_instructions(shape, body_of(code.ptx));
      }
      return habits;
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): PTX that it cannot read
  }
  return by_instructions(shape, body_of(code.ptx));
}

std::string_view body_of(const CompiledCode& ptx) {
  const std::string_view text = ptx.code;
  const size_t start = std::min(text.find(".entry " + ptx.symbols.at(0) + '('), text.size());
  // A function that is not inlined stands outside the entry.
  const std::string_view body = text.substr(start, text.find(".entry ", start + 1) - start);
  return body.find("call.uni") == body.npos ? body : text;
}

}  // namespace wf::own
