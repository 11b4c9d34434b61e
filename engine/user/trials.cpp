#include "engine/user/trials.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/reference/check_inputs.hpp"
#include "engine/reference/generator.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf::user {
namespace {

/// So few that a short input takes a grid-stride loop round several times.
constexpr uint64_t trial_grid = 3;
constexpr uint64_t longest_trial = 1 << 17;
/// A longer list would not fit on a command line.
constexpr uint64_t longest_listed = 4096;
constexpr uint64_t long_walk = 200'000;  // instructions
constexpr size_t most_faults = 8;

/// Easy to follow by eye, and of a period that no tile shares.
constexpr const char* plain_numbers = "3,1,4,1,5,9,2,6,5,3,5";

/// Around a warp, a block and a tile; then several blocks with a ragged end.
std::set<uint64_t> lengths_for(const ResolvedKernel& resolved) {
  const uint64_t block = resolved.point.block;
  const uint64_t tile = block * resolved.config.items;
  std::set<uint64_t> lengths = {1,    2,        3,        33,           block,         block + 1,
                                tile, tile - 1, tile + 1, 7 * tile + 3, counted_length};
  const uint64_t limit = resolved.config.signature.longest;
  std::erase_if(lengths, [&](uint64_t n) {
    return n == 0 || n > longest_trial ||
           (limit != 0 && n > limit - (resolved.config.padded ? limit / 2 : 0)) ||
           (resolved.config.one_block && n > tile);
  });
  return lengths;
}

struct Mistake {
  uint64_t n;
  Generator input;
  std::string got;
  std::string expected;
};

/// A finding has its line apart from its text.
std::string_view without_line(const Fault& fault) {
  const std::string start = fmt::format("Line {}: ", fault.line);
  return std::string_view(fault.message)
      .substr(fault.message.starts_with(start) ? start.size() : 0);
}

bool is_wrong(const sim::JobOutcome& outcome) {
  return !std::holds_alternative<std::monostate>(outcome.result) &&
         !same_value(outcome.result, outcome.expected.value);
}

class Trials {
 public:
  Trials(const ResolvedKernel& resolved, Inspection& inspection)
      : resolved_(resolved), inspection_(inspection) {
    UserLaunch config = resolved.config;
    config.grid = resolved.reads_grid_size ? std::min(config.grid, trial_grid) : config.grid;
    launchable_ = make_launchable(config, resolved.point, resolved.launchable.request);
    inspection_.soundness = Soundness::sound;
  }

  void run() {
    uint64_t right = 0;
    std::optional<Mistake> first;
    const std::set<uint64_t> lengths = lengths_for(resolved_);
    for (auto n = lengths.begin(); n != lengths.end() && !ended_; ++n) {
      auto mistake = try_length(*n);
      right = first || mistake ? right : *n;
      first = first ? first : std::move(mistake);
    }
    while (first && first->n - right > 1 && !ended_) {
      const uint64_t middle = (right + first->n) / 2;
      auto mistake = try_length(middle);
      right = mistake ? right : middle;
      first = mistake ? std::move(mistake) : first;
    }
    if (first) {
      report(*first);
    }
    if (inspection_.soundness == Soundness::sound) {
      inspection_.summary =
          fmt::format("right, with no fault, in the simulator at {} lengths from 1 to {}",
                      lengths.size(), *lengths.rbegin());
    }
  }

  bool ran_through() const { return !ended_; }

  void give_up(const std::string& reason) {
    ended_ = true;
    const std::string text = "not checked in the simulator, which cannot run it: " + reason;
    inspection_.findings.push_back({Severity::note, 0, printable(text)});
    worsen(Soundness::unchecked, printable(text));
  }

 private:
  Case case_of(uint64_t n) const {
    Case point = resolved_.point;
    point.n = n;
    return point;
  }

  sim::JobOutcome simulate(const Case& point, const Generator& input) const {
    return sim::run_job(sim::make_job(launchable_, point, resolved_.ptx, trial_grid), input, false);
  }

  void worsen(Soundness soundness, const std::string& summary) {
    if (rank_of(soundness) > rank_of(inspection_.soundness)) {
      inspection_.soundness = soundness;
      inspection_.summary = summary;
    }
  }

  std::optional<Mistake> try_length(uint64_t n) {
    const Case point = case_of(n);
    for (const CheckInput& input : check_inputs(point)) {
      if (input.moment == CheckTime::thorough) {
        continue;
      }
      const sim::JobOutcome outcome = simulate(point, input.generator);
      take_faults(outcome, n);
      if (n == counted_length && !ended_) {
        inspection_.counts = total_counts(outcome.trace);
      }
      if (is_wrong(outcome)) {
        return Mistake{n, input.generator, to_text(outcome.result),
                       to_text(outcome.expected.value)};
      }
      if (ended_) {
        break;
      }
    }
    return std::nullopt;
  }

  void take_faults(const sim::JobOutcome& outcome, uint64_t n) {
    const Trace& trace = outcome.trace;
    const bool halted = std::holds_alternative<std::monostate>(outcome.result);
    const bool trapped = std::ranges::count(trace.faults, FaultKind::trap, &Fault::kind) > 0;
    const bool hangs = halted && !trapped && trace.unsupported.empty();
    for (const Fault& fault : trace.faults) {
      const bool waits = fault.kind == FaultKind::step_limit ||
                         fault.kind == FaultKind::divergent_barrier ||
                         fault.kind == FaultKind::bad_shuffle;
      add(fault, n, hangs && waits);
    }
    if (!trace.unsupported.empty()) {
      give_up(trace.unsupported);
    }
    // An assert may hold at other lengths. A long walk out of bounds would only be repeated.
    ended_ = ended_ || hangs ||
             (inspection_.soundness == Soundness::unsafe &&
              total_counts(trace).instructions > long_walk);
  }

  void add(const Fault& fault, uint64_t n, bool hangs) {
    const bool unsafe = hangs || fault.kind == FaultKind::out_of_bounds;
    const Soundness soundness = unsafe ? Soundness::unsafe : Soundness::faulty;
    const std::string kind(hangs ? "never ending" : id_of(fault.kind));
    const bool is_new = seen_.emplace(fault.kind, fault.line, hangs).second;
    if (is_new &&
        (seen_.size() <= most_faults || rank_of(soundness) > rank_of(inspection_.soundness))) {
      inspection_.findings.push_back(
          {unsafe ? Severity::error : Severity::warning, static_cast<uint64_t>(fault.line),
           fmt::format("{} at length {}: {}", kind, n, printable(without_line(fault))), n,
           plain_numbers});
    }
    worsen(soundness, fmt::format("{} at line {} in the simulator", kind, fault.line));
  }

  /// Prefers numbers that a reader can add up to those that found the mistake.
  void report(Mistake mistake) {
    Case point = case_of(mistake.n);
    point.pattern = Pattern::values;
    point.source = plain_numbers;
    const sim::JobOutcome plain = simulate(point, timed_input(point));
    if (is_wrong(plain) && point.op != Op::product) {
      mistake.got = to_text(plain.result);
      mistake.expected = to_text(plain.expected.value);
    } else {
      point.source = point.n <= longest_listed ? sim::list_elements(point, mistake.input) : "";
    }
    const std::string text = fmt::format("wrong at length {}: expected {}, got {}", mistake.n,
                                         mistake.expected, mistake.got);
    const std::string sentence = text + ". No shorter input was found to fail." + other_operation();
    inspection_.findings.push_back({Severity::error, 0, sentence, mistake.n, point.source});
    worsen(Soundness::wrong, text + ", in the simulator");
  }

  /// The commonest reason why a right kernel comes out wrong.
  std::string other_operation() const {
    for (const Op op : {Op::sum, Op::min, Op::max}) {
      Case point = case_of(resolved_.point.block * resolved_.config.items);
      point.op = op;
      point.pattern = Pattern::values;
      point.source = plain_numbers;
      if (op != resolved_.point.op && info_of(resolved_.point.op).outputs == Outputs::number &&
          accumulator_of(point) == accumulator_of(resolved_.point) &&
          resolved_.config.lesson == nullptr) {
        const sim::Job job = sim::make_job(launchable_, point, resolved_.ptx, trial_grid);
        const sim::JobOutcome outcome = sim::run_job(job, timed_input(point), false);
        if (same_value(outcome.result, outcome.expected.value)) {
          return fmt::format(" It seems to find the {0}; if so, choose --op {0}.", id_of(op));
        }
      }
    }
    return {};
  }

  const ResolvedKernel& resolved_;
  Inspection& inspection_;
  Launchable launchable_;
  std::set<std::tuple<FaultKind, int, bool>> seen_;
  bool ended_ = false;
};

/// Kernels in books often take for granted that the length fills their blocks.
bool is_right_if_padded(ResolvedKernel resolved) {
  resolved.config.padded = true;
  Inspection padded;
  Trials(resolved, padded).run();
  return rank_of(padded.soundness) < rank_of(Soundness::wrong) &&
         std::ranges::none_of(
             padded.findings,
             [](const Finding& each) {
               return each.text.starts_with(id_of(FaultKind::uninitialized));
             });
}

/// For a kernel that is wrong or unsafe: where the launch may be at fault rather than the code.
std::string advice_on_launch(const ResolvedKernel& resolved, const Inspection& inspection,
                             bool ran_through) {
  const UserLaunch& config = resolved.config;
  const auto says = [&](std::string_view words) {
    return std::ranges::any_of(inspection.findings, [&](const Finding& each) {
      return each.text.starts_with(id_of(FaultKind::out_of_bounds)) &&
             each.text.find(words) != std::string::npos;
    });
  };
  if (ran_through && config.lesson == nullptr && !config.is_padded() &&
      is_right_if_padded(resolved)) {
    return "it is right where the length fills its blocks. Guard its reads, or have --pad fill "
           "them up with the identity";
  }
  if (says("shared")) {
    return "if it is written for another launch, see --block and --shared-bytes";
  }
  return !config.takes_length() && resolved.reads_grid_size
             ? "if its length is a constant, make that a third parameter"
             : "";
}

}  // namespace

void run_trials(const ResolvedKernel& resolved, Inspection& inspection) {
  Trials trials(resolved, inspection);
  if (!resolved.config.one_block) {
    resolved.launchable.plan(2, 1);  // throws for a shape that serves one element and no more
  }
  try {
    trials.run();
    if (const std::string advice =
            rank_of(inspection.soundness) >= rank_of(Soundness::wrong)
                ? advice_on_launch(resolved, inspection, trials.ran_through())
                : "";
        !advice.empty()) {
      inspection.findings.push_back({Severity::note, 0, advice});
    }
  } catch (const InputError& error) {  // PTX that the simulator cannot read
    trials.give_up(error.what());
  }
}

}  // namespace wf::user
