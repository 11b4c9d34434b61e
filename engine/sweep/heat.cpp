#include "engine/sweep/heat.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/host/check_inputs.hpp"
#include "engine/host/patterns.hpp"
#include "engine/host/produce.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/stopwatch.hpp"
#include "engine/model/text.hpp"
#include "engine/sweep/departures.hpp"
#include "engine/sweep/sampler.hpp"

namespace wf {
namespace {

struct Entry {
  bool live() const { return !out; }

  Measurement point;
  Sampler sampler;
  std::unique_ptr<Contender> contender;
  bool out = false;  // skipped or failed; a wrong kernel stays in, and is timed like any other
};

class Heat {
 public:
  Heat(std::span<const Case> cases, Pace pace, const std::function<void(size_t)>& working)
      : cases_(cases), input_(cases.front()), working_(working) {
    for (const Case& point : cases) {
      entries_.push_back({{.point = point}, Sampler(pace), nullptr});
    }
  }

  HeatOutcome run(Task task, const OpenRig& open_rig) {
    working_(0);
    try {
      rig_ = open_rig(cases_);
      each([&](Entry& entry) { entry.contender = rig_->enter(entry.point.point); });
      surround_with_poison();
      check(Moment::before);
      if (task == Task::check) {
        check(Moment::thorough);
      }
      take_results();
      if (task == Task::measure) {
        take_samples();
      }
      check(Moment::after);
      close();
    } catch (const CardFault& fault) {
      return outcome_after(fault);
    } catch (const Skipped& reason) {
      drop_all(Status::skipped, reason);
    } catch (const std::exception& error) {
      drop_all(Status::failed, error);
    }
    HeatOutcome outcome;
    for (Entry& entry : entries_) {
      outcome.points.emplace_back(std::move(entry.point));
    }
    return outcome;
  }

 private:
  /// What goes wrong with one contender costs that point alone.
  template <class Step>
  void attempt(Entry& entry, Step step) {
    current_ = &entry;
    try {
      step(entry);
    } catch (const CardFault&) {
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

  HeatOutcome outcome_after(const CardFault& fault) {
    if (current_ == nullptr || !current_->live()) {
      const auto first_live = std::ranges::find_if(entries_, &Entry::live);
      current_ = first_live == entries_.end() ? &entries_.front() : &*first_live;
    }
    current_->point = unmeasured(current_->point.point, Status::failed, fault.what());
    current_->out = true;
    HeatOutcome outcome{.card_fault = true};
    for (Entry& entry : entries_) {
      outcome.points.push_back(entry.live() ? std::nullopt : std::optional(std::move(entry.point)));
    }
    return outcome;
  }

  void surround_with_poison() {
    const Frame frame(input_);
    for (const auto& [from, to] : {std::pair<uint64_t, uint64_t>{0, frame.first_byte},
                                   {frame.end_byte, frame.total_bytes}}) {
      const uint64_t size = size_of(input_.type);
      const std::span<std::byte> staging = rig_->staging();
      for (uint64_t offset = from; offset < to; offset += staging.size()) {
        const uint64_t bytes = std::min(staging.size(), to - offset);
        poison(input_)(0, bytes / size, staging.data());
        rig_->write(offset, staging.first(bytes));
      }
    }
  }

  Expected load(const Generator& generator) {
    const uint64_t first_byte = Frame(input_).first_byte;
    double seconds = 0;
    Expected expected =
        produce(input_, generator, rig_->staging(), [&](uint64_t offset, auto bytes) {
          seconds += seconds_of([&] { rig_->write(first_byte + offset, bytes); });
        });
    // The first fill is the one that pays for touching fresh pages.
    fill_s_ = fill_s_.value_or(seconds);
    return expected;
  }

  static void require(Entry& entry, const Value& got, const Value& wanted, std::string_view input) {
    if (entry.point.status == Status::ok && !same_value(got, wanted)) {
      entry.point.status = Status::wrong;
      const std::string rest = std::exchange(
          entry.point.note,
          fmt::format("wrong on {}: got {}, expected {}", input, to_text(got), to_text(wanted)));
      append(entry.point.note, "; ", rest);
    }
  }

  static std::string departure(const Entry& entry, const Expected& expected) {
    return why_departs(kernel_or_own(entry.point.point.kernel), entry.point.point, expected);
  }

  bool any_live() const { return std::ranges::any_of(entries_, &Entry::live); }

  void check(Moment moment) {
    for (const CheckInput& input : check_inputs(input_)) {
      if (input.moment != moment || !any_live()) {
        continue;
      }
      const Expected expected = load(input.generator);
      each([&](Entry& entry) {
        if (departure(entry, expected).empty()) {
          require(entry, entry.contender->answer(), expected.value,
                  input.name + (moment == Moment::after ? ", after the samples" : ""));
        }
      });
    }
  }

  /// This call also warms each kernel up, which has to happen without the gate.
  void take_results() {
    if (!any_live()) {
      return;
    }
    const Expected expected = load(timed_input(input_));
    each([&](Entry& entry) {
      if (const std::string reason = departure(entry, expected); !reason.empty()) {
        throw Skipped(reason);
      }
      Measurement& point = entry.point;
      point.result = entry.contender->answer();
      point.expected = expected.value;
      point.rel_error = relative_error(point.result, expected);
      append(point.note, "; ", expected.remark);
      if (!expected.unrounded) {
        require(entry, point.result, point.expected, "the timed input");
      } else if (kernel_or_own(point.point.kernel).support.exact) {
        require(entry, point.result, correctly_rounded(input_, *expected.unrounded),
                "the timed input");
      }
    });
  }

  /// Turn by turn, so that a drift of the machine falls on all alike.
  void take_turns(const std::vector<Entry*>& rivals) {
    const auto done = [](const Entry* entry) { return !entry->live() || entry->sampler.settled(); };
    Stopwatch since_announced;
    while (!std::ranges::all_of(rivals, done)) {
      for (Entry* entry : rivals) {
        if (!entry->live() || entry->sampler.spent()) {
          continue;
        }
        if (since_announced.seconds() > 0.05) {
          working_(entry - entries_.data());
          since_announced = {};
        }
        attempt(*entry, [](Entry& e) { e.sampler.take_turn(*e.contender); });
        if (rig_->throttled()) {
          entry->sampler.mark_throttled();
        }
      }
    }
  }

  void sample_and_describe(const std::vector<Entry*>& rivals) {
    take_turns(rivals);
    for (Entry* rival : rivals) {
      if (rival->live()) {
        attempt(*rival, [](Entry& entry) {
          entry.sampler.report(entry.point);
          entry.point.phases.emplace();
          entry.contender->describe(entry.point);
        });
      }
    }
  }

  /// For some milliseconds after a large free the card's memory is busy, which would slow the next
  /// kernel's sample by a fifth. So a kernel that frees much in each call is sampled last.
  void take_samples() {
    std::array<std::vector<Entry*>, 2> rounds;
    for (Entry& entry : entries_) {
      const bool last = kernel_or_own(entry.point.point.kernel).support.churns_memory;
      rounds.at(last ? 1 : 0).push_back(&entry);
    }
    for (const std::vector<Entry*>& rivals : rounds) {
      sample_and_describe(rivals);
    }
  }

  void close() {
    for (Entry& entry : entries_) {
      entry.contender.reset();
    }
    const RigReport report = rig_->close();
    for (Entry& entry : entries_) {
      if (auto& phases = entry.point.phases) {
        (*phases)[Phase::allocate] = report.allocate_s;
        (*phases)[Phase::fill] = fill_s_.value_or(0);
        (*phases)[Phase::free] = report.free_s;
        entry.point.card_free = report.card_free;
      }
    }
  }

  std::span<const Case> cases_;
  const InputSpec& input_;
  const std::function<void(size_t)>& working_;
  std::unique_ptr<Rig> rig_;  // outlives the entries' contenders
  std::vector<Entry> entries_;
  Entry* current_ = nullptr;
  std::optional<double> fill_s_;
};

}  // namespace

HeatOutcome run_heat(std::span<const Case> cases, Task task, Pace pace, const OpenRig& open_rig,
                     const std::function<void(size_t)>& working) {
  return Heat(cases, pace, working).run(task, open_rig);
}

}  // namespace wf
