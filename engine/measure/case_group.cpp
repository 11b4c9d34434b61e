#include "engine/measure/case_group.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/backend/host_memory.hpp"
#include "engine/compiler/user_operator.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/core/counters.hpp"
#include "engine/core/nvtx_names.hpp"
#include "engine/gpu/nvtx_range.hpp"
#include "engine/measure/sampler.hpp"
#include "engine/reference/answers.hpp"
#include "engine/reference/check_inputs.hpp"
#include "engine/reference/generator.hpp"
#include "engine/reference/reference.hpp"
#include "engine/reference/slices.hpp"
#include "engine/system/stopwatch.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

struct Entry {
  bool live() const { return !out; }

  Measurement point;
  Sampler sampler;
  std::unique_ptr<PreparedKernel> prepared;
  std::string range;  // its name for profilers
  bool out = false;   // skipped or failed; a wrong kernel stays in, and is timed like any other
};

class CaseGroup {
 public:
  CaseGroup(std::span<const Case> cases, SamplingLimits sampling,
            const std::function<void(size_t)>& working)
      : cases_(cases), input_(cases.front()), working_(working) {
    for (const Case& point : cases) {
      entries_.push_back({{.point = point}, Sampler(sampling), nullptr, point_range(point)});
    }
  }

  GroupOutcome run(const Job& job, const OpenBackend& open_backend) {
    working_(0);
    try {
      if (has_answers(input_)) {
        require_memory("host", checking_bytes(input_), free_host_bytes());
      }
      backend_ = open_backend(cases_);
      each([&](Entry& entry) { entry.prepared = backend_->prepare(entry.point.point); });
      surround_with_poison();
      prepare_for_outputs();
      make_first_calls();
      check(CheckTime::before);
      if (job.task == Task::check) {
        check(CheckTime::thorough);
      }
      take_results();
      if (job.task == Task::measure) {
        take_samples();
      }
      if (job.task == Task::measure && job.counters) {
        each([&](Entry& entry) { read_counters(entry); });
      }
      check(CheckTime::after);
      close();
    } catch (const DeviceFault& fault) {
      return outcome_after(fault);
    } catch (const Skipped& reason) {
      drop_all(Status::skipped, reason);
    } catch (const std::exception& error) {
      drop_all(Status::failed, error);
    }
    GroupOutcome outcome;
    for (Entry& entry : entries_) {
      outcome.points.emplace_back(std::move(entry.point));
    }
    return outcome;
  }

 private:
  /// What goes wrong with one kernel costs that point alone.
  template <class Step>
  void attempt(Entry& entry, Step step) {
    current_ = &entry;
    const NvtxRange range(entry.range.c_str());
    try {
      step(entry);
    } catch (const DeviceFault&) {
      throw;
    } catch (const Skipped& reason) {
      drop(entry, Status::skipped, reason);
    } catch (const std::exception& error) {
      drop(entry, Status::failed, error);
    }
  }

  template <class Step>
  void each(Step step) {
    for (Entry& entry : entries_) {
      if (entry.live()) {
        working_(&entry - entries_.data());
        attempt(entry, step);
      }
    }
  }

  static void drop(Entry& entry, Status status, const std::exception& why) {
    if (entry.point.status == Status::ok) {  // nothing that follows may hide a wrong result
      entry.point = unmeasured(entry.point.point, status, why.what());
    }
    entry.out = true;
  }

  void drop_all(Status status, const std::exception& why) {
    for (Entry& entry : entries_) {
      drop(entry, status, why);
    }
  }

  GroupOutcome outcome_after(const DeviceFault& fault) {
    if (current_ == nullptr || !current_->live()) {
      const auto first_live = std::ranges::find_if(entries_, &Entry::live);
      current_ = first_live == entries_.end() ? &entries_.front() : &*first_live;
    }
    current_->point = unmeasured(current_->point.point, Status::failed, fault.what());
    current_->out = true;
    GroupOutcome outcome{.device_fault = true};
    for (Entry& entry : entries_) {
      outcome.points.push_back(entry.live() ? std::nullopt : std::optional(std::move(entry.point)));
    }
    return outcome;
  }

  void surround_with_poison() {
    const InputLayout layout(input_);
    for (const auto& [from, to] : {std::pair<uint64_t, uint64_t>{0, layout.first_byte},
                                   {layout.end_byte, layout.poison_end}}) {
      const uint64_t size = size_of(input_.type);
      const std::span<std::byte> staging = backend_->staging();
      for (uint64_t offset = from; offset < to; offset += staging.size()) {
        const uint64_t bytes = std::min(staging.size(), to - offset);
        poison(input_)(0, bytes / size, staging.data());
        backend_->write(offset, staging.first(bytes));
      }
    }
  }

  void prepare_for_outputs() {
    if (!has_answers(input_)) {
      return;
    }
    outputs_.resize(result_bytes(input_));
    if (const auto offsets = slices_.emplace(input_).offsets(); !offsets.empty()) {
      backend_->write(InputLayout(input_).offsets_byte, std::as_bytes(offsets));
    }
    if (input_.user_operator) {
      reference_ = backend_->prepare({input_, std::string(reference_kernel), 128});
    }
  }

  Expected load(const Generator& generator) {
    const uint64_t first_byte = InputLayout(input_).first_byte;
    double seconds = 0;
    Expected expected =
        produce(input_, generator, backend_->staging(), [&](uint64_t offset, auto bytes) {
          seconds += seconds_of([&] { backend_->write(first_byte + offset, bytes); });
        });
    // The first fill is the one that pays for touching fresh pages.
    fill_s_ = fill_s_.value_or(seconds);
    if (reference_) {
      reference_->outputs(outputs_);
      return expected_of_outputs(input_, outputs_);
    }
    return expected;
  }

  static void blame(Entry& entry, std::string_view fault, std::string_view input) {
    if (entry.point.status == Status::ok && !fault.empty()) {
      entry.point.status = Status::wrong;
      const std::string rest =
          std::exchange(entry.point.note, fmt::format("wrong on {}: {}", input, fault));
      append(entry.point.note, "; ", rest);
    }
  }

  static void require(Entry& entry, const Value& got, const Value& wanted, std::string_view input) {
    if (!same_value(got, wanted)) {
      blame(entry, fmt::format("got {}, expected {}", to_text(got), to_text(wanted)), input);
    }
  }

  OutputsVerdict require_outputs(Entry& entry, const Expected& expected, double bounds,
                                 std::string_view input, bool rounded_mean = false) {
    entry.prepared->outputs(outputs_);
    OutputsVerdict verdict =
        expected.answers->judge(outputs_, bounds, entry.prepared->digits(), rounded_mean);
    blame(entry, verdict.fault, input);
    return verdict;
  }

  static std::string library_limit(const Entry& entry, const Expected& expected) {
    return why_library_differs(kernel_or_user(entry.point.point.kernel), entry.point.point,
                               expected);
  }

  bool any_live() const { return std::ranges::any_of(entries_, &Entry::live); }

  /// On the timed input, so that whatever tunes itself does so for that.
  void make_first_calls() {
    const auto needs_one = [](const Entry& entry) {
      return entry.live() && entry.prepared->needs_first_call();
    };
    if (std::ranges::none_of(entries_, needs_one)) {
      return;
    }
    load(timed_input(input_));
    each([&](Entry& entry) {
      if (needs_one(entry) && has_answers(input_)) {
        entry.prepared->outputs(outputs_);
      } else if (needs_one(entry)) {
        entry.prepared->result();
      }
    });
  }

  /// A kernel that adds in fewer digits than the others gets inputs of its own.
  void check(CheckTime moment) {
    std::set<int> precisions;
    for (const Entry& entry : entries_) {
      if (entry.live()) {
        precisions.insert(entry.prepared->digits());
      }
    }
    for (const int digits : precisions) {
      for (const CheckInput& input : check_inputs(input_, digits)) {
        if (input.moment == moment && any_live()) {
          check_on(input, digits);
        }
      }
    }
  }

  void check_on(const CheckInput& input, int digits) {
    const Expected expected = load(input.generator);
    each([&](Entry& entry) {
      if (entry.prepared->digits() != digits || !library_limit(entry, expected).empty()) {
        return;
      }
      const std::string name =
          input.name + (input.moment == CheckTime::after ? ", after the samples" : "");
      if (expected.answers) {
        require_outputs(entry, expected, input.rounds ? 1 : 0, name);
      } else {
        require(entry, entry.prepared->result(), expected.value, name);
      }
    });
  }

  /// This call also warms each kernel up, which has to happen without the gate.
  void take_results() {
    if (!any_live()) {
      return;
    }
    const Expected expected = load(timed_input(input_));
    each([&](Entry& entry) {
      if (const std::string reason = library_limit(entry, expected); !reason.empty()) {
        throw Skipped(reason);
      }
      Measurement& point = entry.point;
      point.expected = expected.value;
      append(point.note, "; ", expected.remark);
      if (expected.answers) {
        const double bounds =
            bounds_on_any_input(input_, entry.prepared->digits()) * library_rounding(point.point);
        const OutputsVerdict verdict = require_outputs(entry, expected, bounds, "the timed input",
                                                       is_python_kernel(point.point.kernel));
        point.result = verdict.result;
        point.rel_error = verdict.rel_error;
        return;
      }
      point.result = entry.prepared->result();
      point.rel_error = relative_error(point.result, expected);
      if (!expected.unrounded) {
        require(entry, point.result, point.expected, "the timed input");
      } else if (kernel_or_user(point.point.kernel).support.exact) {
        require(entry, point.result, correctly_rounded(input_, *expected.unrounded),
                "the timed input");
      }
    });
  }

  /// Turn by turn, so that a drift of the machine falls on all alike.
  void take_turns(const std::vector<Entry*>& entries) {
    const auto done = [](const Entry* entry) {
      return !entry->live() || entry->sampler.converged();
    };
    Stopwatch since_announced;
    RunQueueMeter queue;
    while (!std::ranges::all_of(entries, done)) {
      for (Entry* entry : entries) {
        if (!entry->live() || entry->sampler.spent()) {
          continue;
        }
        if (since_announced.seconds() > 0.05) {
          working_(entry - entries_.data());
          since_announced = {};
        }
        attempt(*entry, [&](Entry& e) { e.sampler.take_turn(*e.prepared, queue); });
        if (backend_->throttled()) {
          entry->sampler.mark_throttled();
        }
      }
    }
  }

  void sample_and_describe(const std::vector<Entry*>& entries) {
    take_turns(entries);
    for (Entry* member : entries) {
      if (member->live()) {
        attempt(*member, [](Entry& entry) {
          entry.sampler.report(entry.point);
          entry.point.phases.emplace();
          entry.prepared->describe(entry.point);
        });
      }
    }
  }

  /// For some milliseconds after a large free the GPU's memory is busy, which would slow the next
  /// kernel's sample by a fifth. So a kernel that frees much in each call is sampled last.
  void take_samples() {
    std::array<std::vector<Entry*>, 2> rounds;
    for (Entry& entry : entries_) {
      const bool last = kernel_or_user(entry.point.point.kernel).support.churns_memory;
      rounds.at(last ? 1 : 0).push_back(&entry);
    }
    for (const std::vector<Entry*>& entries : rounds) {
      sample_and_describe(entries);
    }
  }

  /// Only once every kernel has been timed, since a profiler slows launches.
  void read_counters(Entry& entry) {
    Measurement& point = entry.point;
    const std::optional<double> seconds = metric_of(point, Metric::time);
    try {
      if (point.status == Status::ok && seconds) {
        point.counters = backend_->read_counters(*entry.prepared, *seconds);
      }
    } catch (const NoCounters& reason) {
      note_no_counters(point, reason.what());
    }
  }

  void close() {
    for (Entry& entry : entries_) {
      entry.prepared.reset();
    }
    reference_.reset();
    const BackendReport report = backend_->close();
    for (Entry& entry : entries_) {
      if (auto& phases = entry.point.phases) {
        (*phases)[Phase::allocate] = report.allocate_s;
        (*phases)[Phase::fill] = fill_s_.value_or(0);
        (*phases)[Phase::free] = report.free_s;
        entry.point.device_free = report.device_free;
      }
    }
  }

  std::span<const Case> cases_;
  const InputSpec& input_;
  const std::function<void(size_t)>& working_;
  std::unique_ptr<Backend> backend_;  // outlives the entries' kernels
  std::vector<Entry> entries_;
  Entry* current_ = nullptr;
  std::optional<double> fill_s_;
  // For a case that has_answers().
  std::optional<Slices> slices_;
  std::vector<std::byte> outputs_;
  std::unique_ptr<PreparedKernel> reference_;
};

}  // namespace

GroupOutcome run_case_group(std::span<const Case> cases, const Job& job,
                            const OpenBackend& open_backend,
                            const std::function<void(size_t)>& working) {
  return CaseGroup(cases, job.sampling, working).run(job, open_backend);
}

}  // namespace wf
