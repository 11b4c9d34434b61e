#include "engine/grade/judge.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
#include "engine/grade/example.hpp"
#include "engine/session/inspecting.hpp"
#include "engine/text/text.hpp"
#include "engine/user/choose.hpp"
#include "engine/user/compiler_log.hpp"
#include "engine/user/trials.hpp"

namespace wf::grading {
namespace {

constexpr size_t most_messages = 40;

/// A kernel with no length is run on padded input elsewhere. Here that would make its task easier.
Coverage unpadded_lengths(const user::ResolvedKernel& resolved) {
  Coverage lengths = user::launchable_lengths(resolved.config, resolved.point);
  if (resolved.config.is_padded()) {
    lengths.multiple = resolved.config.tile() * resolved.config.cluster;
  }
  return lengths;
}

class Judge {
 public:
  explicit Judge(const Assignment& assignment) : assignment_(assignment) {}

  Judged judge(const Submission& submission) && {
    try {
      check(read_submission(submission));
    } catch (const CompileError& error) {
      refuse_by_log(error.what());
    } catch (const std::runtime_error& error) {
      decide(Verdict::error, error.what());
    }
    grade_.source = kernel_.source;
    std::ranges::transform(kernel_.headers, std::back_inserter(grade_.headers), &Header::name);
    grade_.messages.resize(std::min(grade_.messages.size(), most_messages));
    return {std::move(grade_), std::move(find_example_)};
  }

 private:
  void check(Work work) {
    kernel_ = std::move(work.kernel);
    kernel_.architecture = assignment_.architecture;
    kernel_.entry = assignment_.entry.empty() ? kernel_.entry : assignment_.entry;
    RequestedCase requested = assignment_.requested;
    requested.block = requested.block ? requested.block : work.block;
    const user::Choice choice = user::choose_with_headers(kernel_, requested, work.allows);
    UserKernel in_its_folder = kernel_;
    kernel_.search_path.clear();
    std::ranges::copy(choice.notes, std::back_inserter(grade_.messages));
    // With several, a kernel from the handout must not pass for the student's.
    bool passes = choice.entries.empty() ? meets_all(choice.resolved) : true;
    for (size_t i = 0; passes && i < choice.entries.size(); ++i) {
      kernel_.entry = in_its_folder.entry = choice.entries[i];
      reason_prefix_ = printable(kernel_.entry) + ": ";
      passes = meets_all(
          i == 0 ? choice.resolved
                 : user::choose_with_headers(in_its_folder, requested, work.allows).resolved);
    }
    if (passes) {
      grade_.verdict = Verdict::pass;
      grade_.reason = "right at " + counted(requested.sizes.size(), "length");
    }
  }

  bool meets_all(user::ResolvedKernel resolved) {
    grade_.messages.push_back(resolved.launched);
    add_messages(user::read_log(resolved.ptx.log, kernel_, {}));
    // Elsewhere, a kernel that adds in 16-bit floats is given inputs whose sums fit them.
    if (std::exchange(resolved.launchable.digits, 0) != 0) {
      grade_.messages.emplace_back(
          "It adds in 16-bit floats, but the sum must be as exact as one in float.");
    }
    if (!takes_the_input(resolved) || !is_right(resolved) || !is_under_ceilings(resolved)) {
      return false;
    }
    if (assignment_.speed) {
      UserKernel& timed = grade_.kernels.emplace_back(kernel_);
      timed.id += kernel_.entry.empty() ? "" : ':' + kernel_.entry;
      Case& point = grade_.cases.emplace_back(resolved.point);
      point.kernel = timed.id;
      point.n = assignment_.speed->baseline.n;
    }
    return true;
  }

  bool takes_the_input(const user::ResolvedKernel& resolved) {
    const user::UserLaunch& config = resolved.config;
    if (config.shape != ShapeKind::whole) {
      return decide(Verdict::fail,
                    fmt::format("it reduces {}, not a whole array", id_of(config.shape)));
    }
    if (config.needs_finisher() && !config.strides && !config.second && config.tile() == 1) {
      return decide(Verdict::fail, "each block passes on one element, so it reduces nothing");
    }
    if (config.last().partials_per_block > 1 || config.results > 1) {
      return decide(Verdict::fail, "each block passes on several partial results, not one");
    }
    std::vector<uint64_t> lengths = assignment_.requested.sizes;
    if (assignment_.speed) {
      lengths.push_back(assignment_.speed->baseline.n);
    }
    const Coverage coverage = unpadded_lengths(resolved);
    const auto beyond =
        std::ranges::find_if_not(lengths, [&](uint64_t n) { return coverage.has(n); });
    if (beyond == lengths.end()) {
      return true;
    }
    explain(resolved, {Failure::Kind::length, {.n = *beyond}});
    return decide(Verdict::fail, fmt::format("not right at length {}: it works only {}", *beyond,
                                             describe(coverage)));
  }

  bool is_right(const user::ResolvedKernel& resolved) {
    const user::Verdict found =
        user::run_trials_at(resolved, assignment_.requested.sizes, !assignment_.no_races);
    add_messages(found.findings);
    if (found.soundness == Soundness::sound) {
      return true;
    }
    if (found.soundness == Soundness::unchecked) {
      return decide(Verdict::error, found.summary);
    }
    const Inspection inspection{.findings = found.findings};
    if (const Finding* worst = worst_finding(inspection)) {
      explain(resolved, {Failure::Kind::result, *worst});
    }
    return decide(Verdict::fail, found.summary);
  }

  /// The counts are those that `warpfold trace` shows the student.
  bool is_under_ceilings(const user::ResolvedKernel& resolved) {
    if (assignment_.ceilings.empty()) {
      return true;
    }
    Counts& greatest = grade_.counts ? *grade_.counts : grade_.counts.emplace();
    bool under = true;
    for (const uint64_t n : assignment_.requested.sizes) {
      Case point = resolved.point;
      point.n = n;
      const Trace trace = trace_launchable(resolved.launchable, point, {});
      if (!trace.correct) {  // so its counts may be those of a part of the work
        explain(resolved, {Failure::Kind::count, {.n = n}});
        return decide(Verdict::fail,
                      fmt::format("wrong at length {} on random numbers, in the simulator", n));
      }
      const Counts counts = total_counts(trace);
      for (const auto& [count, most] : assignment_.ceilings) {
        const uint64_t value = counts.*count.member;
        greatest.*count.member = std::max(greatest.*count.member, value);
        if (value > most && std::exchange(under, false)) {
          name_lines(trace, count);
          explain(resolved, {Failure::Kind::count, {.n = n}});
          decide(Verdict::fail, fmt::format("{} is {} at length {}, and may be at most {}",
                                            count.id, value, n, most));
        }
      }
    }
    return under;
  }

  void name_lines(const Trace& trace, const CountField& count) {
    std::map<int, uint64_t> totals;
    for (const LaunchTrace& launch : trace.launches) {
      for (const LineCounts& line : launch.lines) {
        totals[line.line] += line.counts.*count.member;
      }
    }
    for (const auto& [line, total] : totals) {
      if (line != 0 && total != 0) {
        add_messages({{Severity::error, static_cast<uint64_t>(line),
                       fmt::format("{} is {} at length {}", count.id, total, trace.n)}});
      }
    }
  }

  /// The log itself is not kept: it quotes headers, which a whole class may share.
  void refuse_by_log(std::string_view log) {
    const std::vector<Finding> findings = user::read_log(log, kernel_, {});
    add_messages(findings);
    const auto first = std::ranges::find(findings, Severity::error, &Finding::severity);
    decide(Verdict::error, first == findings.end() ? printable(log.substr(0, log.find('\n')))
                           : first->line == 0      ? "it does not compile: " + first->text
                                                   : fmt::format("it does not compile: line {}: {}",
                                                                 first->line, first->text));
  }

  void add_messages(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      const std::string place = finding.line != 0 ? fmt::format("line {}: ", finding.line) : "";
      grade_.messages.push_back(
          capitalised(fmt::format("{}{}: {}", place, id_of(finding.severity), finding.text)));
      if (finding.line != 0) {
        grade_.marked_lines.push_back(finding.line);
      }
    }
  }

  void explain(const user::ResolvedKernel& resolved, const Failure& failure) {
    find_example_ = [kernel = kernel_, resolved, failure](const std::string& picture_file) {
      return example_of(kernel, resolved, failure, picture_file);
    };
  }

  /// False, for a check to return.
  bool decide(Verdict verdict, const std::string& reason) {
    grade_.verdict = verdict;
    grade_.reason = reason_prefix_ + reason;
    return false;
  }

  const Assignment& assignment_;
  UserKernel kernel_;
  std::string reason_prefix_;  // names the kernel, if the file has several
  Grade grade_;
  decltype(Judged::find_example) find_example_;
};

}  // namespace

Judged judge(const Assignment& assignment, const Submission& submission) {
  return Judge(assignment).judge(submission);
}

}  // namespace wf::grading
