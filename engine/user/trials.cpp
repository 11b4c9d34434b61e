#include "engine/user/trials.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
#include "engine/reference/generator.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/system/threads.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/ptx_text.hpp"

namespace wf::user {
namespace {

/// A longer list would not fit on a command line.
constexpr uint64_t longest_listed = 4096;
constexpr uint64_t long_walk = 200'000;  // instructions
/// Warp instructions for one verdict, which take some seconds.
constexpr uint64_t work_limit = 40'000'000;
constexpr size_t most_faults = 8;
constexpr unsigned most_threads = 8;

/// Easy to add by hand. Their period, 11, divides no usual tile.
constexpr const char* plain_numbers = "3,1,4,1,5,9,2,6,5,3,5";

/// A Finding stores the line number separately.
std::string_view without_line(const Fault& fault) {
  const std::string start = fmt::format("Line {}: ", fault.line);
  return std::string_view(fault.message)
      .substr(fault.message.starts_with(start) ? start.size() : 0);
}

bool has_ended(const sim::JobOutcome& outcome) {
  return !std::holds_alternative<std::monostate>(outcome.result);
}

struct Outcome : sim::JobOutcome {
  std::string error;  // in the result; empty if it is right or the kernel did not end
};

/// `rounds` is as in CheckInput.
Outcome judged(sim::JobOutcome outcome, bool rounds) {
  std::string error = has_ended(outcome) ? sim::fault_of(outcome, rounds ? 1 : 0) : "";
  if (!error.empty() && !outcome.expected.answers) {
    error = fmt::format("expected {}, got {}", to_text(outcome.expected.value),
                        to_text(outcome.result));
  }
  return {std::move(outcome), std::move(error)};
}

bool is_wrong(const Outcome& outcome) {
  return !outcome.error.empty();
}

/// On a GPU, either may end the engine.
bool is_stray(const Fault& fault) {
  return fault.kind == FaultKind::out_of_bounds || fault.kind == FaultKind::misaligned;
}

/// The simulator takes what nothing has written for 0, which a GPU does not.
bool fails(const Outcome& outcome) {
  return is_wrong(outcome) || std::ranges::any_of(outcome.trace.faults, [](const Fault& fault) {
           return is_stray(fault) || fault.kind == FaultKind::uninitialized ||
                  fault.kind == FaultKind::bad_shuffle || fault.kind == FaultKind::trap;
         });
}

bool never_ends(const sim::JobOutcome& outcome) {
  return !has_ended(outcome) && outcome.trace.unsupported.empty() &&
         std::ranges::none_of(outcome.trace.faults, [](const Fault& fault) {
           return fault.kind == FaultKind::trap ||
                  (fault.kind == FaultKind::uninitialized && fault.other_line == 0);
         });
}

/// Whether more trials would only repeat this outcome slowly. A failed assert does not count,
/// because it may hold at other lengths.
bool ends_all_trials(const sim::JobOutcome& outcome) {
  return never_ends(outcome) || !outcome.trace.unsupported.empty() ||
         (std::ranges::any_of(outcome.trace.faults, is_stray) &&
          total_counts(outcome.trace).instructions > long_walk);
}

class Trials {
 public:
  Trials(const ResolvedKernel& resolved, const Coverage& coverage)
      : resolved_(resolved),
        config_(resolved.config),
        coverage_(coverage),
        set_(resolved, coverage) {}

  Verdict run_a_few() && {
    const uint64_t step = coverage_.multiple;
    run(set_.once_each({step, 3 * step, config_.tile() + step}), true);
    verdict_.soundness = mistake_ ? Soundness::wrong : verdict_.soundness;
    return std::move(verdict_);
  }

  Verdict run_all(const std::vector<uint64_t>& asked) && {
    const uint64_t block = config_.block;
    const uint64_t tile = config_.tile() * config_.cluster;
    set_.widen_first_multiple();
    // The first two trials give the cost of the others. A host loop has no launch for one element.
    run(set_.once_each({config_.levels ? block : 1}), false);
    run(set_.once_each({block}), false);
    if (config_.lesson != nullptr) {  // few other kernels are written for no elements
      run({{.n = 0}}, false);
    }
    run(affordable(set_.on_every_input({1, 2, 3, 33, block, block + 1, tile - 1, tile, tile + 1,
                                        7 * tile + 3, counted_length})),
        false);
    if (verdict_.soundness != Soundness::unsafe) {
      run(affordable(shorter_than_the_mistake(set_.short_trials())), true);
      run(affordable(long_trials(asked)), true);
    }
    if (!mistake_ && verdict_.soundness != Soundness::unsafe) {
      std::vector<Trial> again = set_.once_each({(is_slow_ ? 1 : 7) * tile + 3});
      for (Trial& trial : again) {
        trial.is_second_call = true;
      }
      run(again, true);
    }
    if (is_slow_) {
      verdict_.findings.push_back(
          {Severity::note, 0, "it is slow to simulate, so fewer lengths were tried than usual"});
    }
    if (mistake_) {
      shorten_the_mistake();
      report_the_mistake(". No shorter input was found to fail.");
    }
    if (tried_.empty() && verdict_.ran_through) {
      give_up(fmt::format("it takes no input of up to {} elements", longest_trial));
    }
    if (verdict_.soundness == Soundness::sound) {
      verdict_.summary = lengths_text();
    }
    return std::move(verdict_);
  }

  Verdict run_only(const std::vector<uint64_t>& lengths, bool allows_races) && {
    allows_races_ = allows_races;
    for (const uint64_t n : set_.fitted(lengths)) {
      std::vector<Trial> trials = set_.on_every_input({n});
      for (const Trial& each : config_.strides ? set_.on_every_input({n}) : std::vector<Trial>()) {
        trials.push_back({n, each.input, large_grid});
      }
      trials.push_back({.n = n, .is_second_call = true});
      run(trials, true);
      if (mistake_) {
        report_the_mistake("");
      } else if (!tried_.contains(n)) {
        give_up(fmt::format("it cannot be launched at length {}", n));
      }
      if (verdict_.soundness != Soundness::sound) {
        break;
      }
    }
    return std::move(verdict_);
  }

 private:
  struct Mistake {
    Trial trial;
    std::string error;
  };

  /// Such as "length 33" or "shape 5x33".
  std::string size_text(const Trial& trial) const {
    const Case point = set_.case_of(trial);
    std::string text = point.shape.empty() ? fmt::format("length {}", point.n)
                                           : "shape " + format_shape(point.shape);
    append(text, " in segments ", point.segments);
    return text + (trial.is_second_call ? " in a second call" : "");
  }

  std::string lengths_text() const {
    std::string text = tried_.size() == 1
                           ? fmt::format("at length {}", *tried_.begin())
                           : fmt::format("at {} lengths from {} to {}", tried_.size(),
                                         *tried_.begin(), *tried_.rbegin());
    append(text, ", for ", resolved_.point.is_whole() ? "" : id_of(config_.shape));
    text = config_.exact ? "at that shape only" : text;
    const uint64_t offset = resolved_.point.offset;
    return offset != 0 ? fmt::format("{}, at offset {}", text, offset) : text;
  }

  uint64_t shares_in(uint64_t n) const {
    return std::max((n + config_.tile() - 1) / config_.tile(),
                    config_.needs_grid ? config_.grid : 0);
  }

  /// Drops trials evenly if the kernel is so slow to simulate that they would take minutes.
  std::vector<Trial> affordable(std::vector<Trial> trials) {
    const auto cost = [&](const Trial& trial) { return share_cost_ * (shares_in(trial.n) + 1); };
    const uint64_t allowed = work_left_ * 2 / 3 + 1;
    const size_t wanted = trials.size();
    std::erase_if(trials, [&](const Trial& each) { return cost(each) > allowed; });
    const uint64_t total =
        std::transform_reduce(trials.begin(), trials.end(), uint64_t{0}, std::plus(), cost);
    std::vector<Trial> kept;
    size_t step = total / allowed + 1;
    while (std::gcd(step, set_.input_count()) > 1) {  // so that the inputs take turns
      ++step;
    }
    for (size_t i = 0; i < trials.size(); i += step) {
      kept.push_back(trials[i]);
      work_left_ -= std::min(work_left_, cost(trials[i]));
    }
    is_slow_ = is_slow_ || kept.size() < wanted;
    return kept;
  }

  std::vector<Trial> shorter_than_the_mistake(std::vector<Trial> trials) const {
    std::erase_if(trials,
                  [&](const Trial& each) { return mistake_ && each.n >= mistake_->trial.n; });
    return trials;
  }

  /// A kernel that is already wrong still gets one long trial, which may find an out-of-bounds
  /// access.
  std::vector<Trial> long_trials(const std::vector<uint64_t>& asked) const {
    std::vector<Trial> trials = mistake_ ? std::vector<Trial>() : set_.long_trials();
    uint64_t budget = mistake_ ? 0 : 2 * longest_trial;
    for (const Trial& trial : set_.once_each(asked)) {
      if (!tried_.contains(trial.n) && trial.n <= budget) {
        budget -= trial.n;
        trials.push_back(trial);
      }
    }
    std::ranges::copy(set_.in_a_large_grid(), std::back_inserter(trials));
    return trials;
  }

  sim::Job job_for(const Trial& trial, const Case& point) const {
    UserLaunch config = config_;
    if (trial.grid < large_grid && reads_grid_ && !config.needs_grid) {
      config.grid = std::min(config.grid, trial.grid);
    }
    if (config.lesson != nullptr && config.strides && trial.n > 1 << 20) {
      // Smaller tiles, so that even the grid for bytes has more than 2^16 threads.
      config.items = std::min<uint64_t>(config.items, 16);
    }
    return sim::make_job(
        make_launchable(config, point, {.entries = resolved_.launchable.request.entries}), point,
        resolved_.ptx, trial.grid);
  }

  /// Empty for a length that it cannot be launched at.
  std::optional<Outcome> simulate(const Trial& trial) const {
    const Case point = set_.case_of(trial);
    const CheckInput input = set_.input_of(trial, point);
    try {
      sim::Job job = job_for(trial, point);
      if (trial.is_second_call) {
        Case other = point;
        other.pattern =
            Pattern::wide_range;  // so that no result of the first call suits the second
        job.earlier_input = timed_input(other);
      }
      return judged(sim::run_job(job, input.generator, false), input.rounds);
    } catch (const Skipped&) {
      return std::nullopt;
    }
  }

  /// On several threads, but with the outcome of running them in order.
  void run(std::vector<Trial> trials, bool stops_at_a_mistake) {
    std::erase_if(trials, [&](const Trial& each) { return !started_.insert(each).second; });
    std::vector<std::optional<Outcome>> outcomes(verdict_.ran_through ? trials.size() : 0);
    const auto is_last = [&](const std::optional<Outcome>& outcome) {
      return outcome &&
             (ends_all_trials(*outcome) ||
              (stops_at_a_mistake &&
               (is_wrong(*outcome) || std::ranges::any_of(outcome->trace.faults, is_stray))));
    };
    std::atomic<size_t> next = 0;
    std::atomic<bool> stopped = false;
    const auto work = [&] {
      for (size_t i = 0; !stopped && (i = next++) < outcomes.size();) {
        outcomes[i] = simulate(trials[i]);
        if (is_last(outcomes[i])) {
          stopped = true;
        }
      }
    };
    run_on_cores(std::min<size_t>(most_threads, outcomes.size()), work);
    for (size_t i = 0; i < outcomes.size() && (i == 0 || !is_last(outcomes[i - 1])); ++i) {
      if (outcomes[i]) {
        take(trials[i], *outcomes[i]);
      }
    }
  }

  void take(const Trial& trial, const Outcome& outcome) {
    const Trace& trace = outcome.trace;
    tried_.insert(trial.n);
    for (Fault fault : trace.faults) {
      // A helper kernel's line is none of the user's file.
      if (fault.launch < trace.launches.size() &&
          trace.launches[fault.launch].entry.starts_with("warpfold::")) {
        fault.message = std::string(without_line(fault));
        fault.line = 0;
      }
      const bool waits = fault.kind == FaultKind::step_limit ||
                         fault.kind == FaultKind::divergent_barrier ||
                         fault.kind == FaultKind::bad_shuffle;
      add(fault, trial, waits && never_ends(outcome));
    }
    for (const std::string& note : trace.notes) {
      if (std::ranges::count(verdict_.findings, note, &Finding::text) == 0) {
        verdict_.findings.push_back({Severity::note, 0, note});
      }
    }
    if (!trace.unsupported.empty()) {
      give_up(trace.unsupported);
    }
    verdict_.ran_through = verdict_.ran_through && !ends_all_trials(outcome);
    // A short input skips most of the loads of a large tile, so they are added.
    const uint64_t cost =
        total_counts(trace).instructions / std::max<uint64_t>(shares_in(trial.n), 1) +
        config_.tile() / 32;
    const bool fills_block = resolved_.point.is_whole() && trial.n == config_.block;
    share_cost_ = share_cost_ == 0 || (fills_block && cost > 8 * share_cost_) ? cost : share_cost_;
    if (trial.n == counted_length && has_ended(outcome) && !trial.is_second_call &&
        trial.grid == small_grid) {
      verdict_.counts = total_counts(trace);
    }
    if (fails(outcome)) {
      verdict_.failed_lengths.push_back(trial.n);
    }
    if (is_wrong(outcome) && (!mistake_ || trial.n < mistake_->trial.n)) {
      mistake_ = {trial, outcome.error};
    }
  }

  void give_up(const std::string& reason) {
    const std::string text =
        printable("not checked in the simulator, which cannot run it: " + reason);
    verdict_.findings.push_back({Severity::note, 0, text});
    worsen(Soundness::unchecked, text);
  }

  void worsen(Soundness soundness, const std::string& summary) {
    if (rank_of(soundness) > rank_of(verdict_.soundness)) {
      verdict_.soundness = soundness;
      verdict_.summary = summary;
    }
  }

  /// Adds the length and grid with which `trace` reproduces the finding.
  Finding shown_by(const Trial& trial, Finding finding) const {
    if (const Case point = set_.case_of(trial);
        !trial.is_second_call && (point.shape.size() < 3 || config_.exact)) {
      const LaunchPlan plan = job_for(trial, point).plan;
      const uint64_t grid = std::ranges::max(plan.launches, {}, &Launch::grid).grid;
      finding.n = point.n;
      finding.width = point.is_whole() ? 0 : point.shape.empty() ? trial.n : point.shape.back();
      finding.grid = config_.strides && grid >= std::min(trial.grid, small_grid) ? grid : 0;
    }
    return finding;
  }

  void add(const Fault& fault, const Trial& trial, bool hangs) {
    const bool unsafe = hangs || is_stray(fault);
    const bool allowed = allows_races_ && fault.kind == FaultKind::race;
    const Soundness soundness = unsafe    ? Soundness::unsafe
                                : allowed ? Soundness::sound
                                          : Soundness::faulty;
    const std::string kind(hangs ? "never ending" : id_of(fault.kind));
    const std::string_view when = trial.is_second_call ? " in a second call" : "";
    const bool is_new = seen_.emplace(fault.kind, fault.line, hangs).second;
    if (is_new &&
        (seen_.size() <= most_faults || rank_of(soundness) > rank_of(verdict_.soundness))) {
      verdict_.findings.push_back(shown_by(
          trial,
          {unsafe ? Severity::error : Severity::warning, static_cast<uint64_t>(fault.line),
           fmt::format("{} at {}: {}", kind, size_text(trial), printable(without_line(fault))), 0,
           plain_numbers}));
    }
    worsen(soundness,
           fmt::format("{}{}{} in the simulator", kind,
                       fault.line != 0 ? fmt::format(" at line {}", fault.line) : "", when));
  }

  /// Bisects between the failing length and the longest passing length below it.
  void shorten_the_mistake() {
    const auto below = tried_.lower_bound(mistake_->trial.n);
    uint64_t right = below == tried_.begin() ? 0 : *std::prev(below);
    const uint64_t step = coverage_.multiple;
    while (!mistake_->trial.is_second_call && verdict_.ran_through && !coverage_.powers_of_two &&
           mistake_->trial.n - right > step) {
      Trial middle = mistake_->trial;
      middle.n = (right + middle.n) / 2 / step * step;
      run({middle}, true);
      right = mistake_->trial.n == middle.n ? right : middle.n;
    }
  }

  /// Prefers numbers that a reader can add up to those that found the mistake.
  void report_the_mistake(const char* on_its_length) {
    auto& [trial, error] = *mistake_;
    Case point = set_.case_of(trial);
    point.pattern = Pattern::values;
    point.source = plain_numbers;
    const Outcome plain =
        judged(sim::run_job(job_for(trial, point), timed_input(point), false), true);
    if (is_wrong(plain) && point.op != Op::product && resolved_.launchable.digits == 0 &&
        !trial.is_second_call) {
      error = plain.error;
    } else {
      point.source = point.n <= longest_listed
                         ? sim::list_elements(point, set_.input_of(trial, point).generator)
                         : "";
    }
    const std::string text = fmt::format("wrong at {}: {}", size_text(trial), error);
    const char* remark =
        trial.is_second_call
            ? ". The first call leaves state behind, such as a counter that it does not reset."
            : on_its_length;
    verdict_.findings.push_back(
        shown_by(trial, {Severity::error, 0, text + remark, 0, point.source}));
    worsen(Soundness::wrong, text + ", in the simulator");
  }

  const ResolvedKernel& resolved_;
  const UserLaunch& config_;
  Coverage coverage_;
  TrialSet set_;
  bool reads_grid_ = reads_grid_size(resolved_.ptx);
  uint64_t share_cost_ = 0;  // the instructions of one block
  uint64_t work_left_ = work_limit;
  bool is_slow_ = false;
  bool allows_races_ = false;
  std::set<Trial> started_;
  Verdict verdict_;
  std::optional<Mistake> mistake_;  // the shortest
  std::set<uint64_t> tried_;
  std::set<std::tuple<FaultKind, int, bool>> seen_;
};

}  // namespace

Verdict run_trials(const ResolvedKernel& resolved, const Coverage& coverage,
                   const std::vector<uint64_t>& asked) {
  return Trials(resolved, coverage).run_all(asked);
}

Verdict run_trials_at(const ResolvedKernel& resolved, const std::vector<uint64_t>& lengths,
                      bool allows_races) {
  return Trials(resolved, launchable_lengths(resolved.config, resolved.point))
      .run_only(lengths, allows_races);
}

Verdict run_first_trials(const ResolvedKernel& resolved, const Coverage& coverage) {
  return Trials(resolved, coverage).run_a_few();
}

}  // namespace wf::user
