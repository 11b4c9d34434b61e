#include "engine/python/python_engine.hpp"

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/core.h>

#include "engine/python/python_kernel.hpp"
#include "engine/system/process.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

constexpr double start_limit_s = 60;

std::vector<std::string> python_command() {
  const char* chosen = std::getenv("WARPFOLD_PYTHON");
  const std::filesystem::path prefix =
      std::filesystem::path(running_program()).parent_path().parent_path();
  return {chosen != nullptr && *chosen != 0 ? chosen : "python3", prefix / "lib/warpfold/python",
          running_program()};
}

/// Empty once Python has ended, even if a child of its own still holds the pipe.
std::optional<Message> next_from(Process& python, double limit_s = HUGE_VAL) {
  constexpr double slice_s = 0.1;
  const StopFlag never;
  for (double waited_s = 0; waited_s < limit_s;) {
    const bool ended = python.has_ended();
    if (const auto line = python.read_line(never, slice_s)) {
      if (auto message = read_message(*line)) {
        return message;
      }
    } else if (ended || !python.has_output()) {
      break;
    } else {
      waited_s += slice_s;
    }
  }
  return std::nullopt;
}

/// ", at mine.py:3 in helper, called from mine.py:7 in reduce", from what faulthandler printed.
std::string traceback_in(std::string_view errors) {
  std::vector<std::string> frames;
  const size_t start = errors.rfind("Stack (most recent call first)");
  for (const std::string_view line : split(errors.substr(std::min(start, errors.size())), '\n')) {
    const std::vector<std::string_view> parts = split(line, '"');
    if (line.find("warpfold_host") != std::string_view::npos) {
      break;
    }
    if (parts.size() == 3 && parts[0] == "File" && parts[2].starts_with(", line ")) {
      frames.push_back(
          fmt::format("{}:{}", parts[1].substr(parts[1].rfind('/') + 1), parts[2].substr(7)));
    }
  }
  return frames.empty() ? "" : ", at " + printable(join(frames, ", called from ", std::identity()));
}

class PythonJob {
 public:
  PythonJob(const Job& job, const Send& send) : job_(job), send_(send) {
    for (size_t place = 0; place < job.cases.size(); ++place) {
      left_.insert(place);
    }
  }

  std::string run() {
    while (!left_.empty()) {
      std::unique_ptr<Process> python;
      try {
        python = start();
      } catch (const EngineError& error) {
        if (left_.size() == job_.cases.size()) {
          return error.what();
        }
        while (!left_.empty()) {
          give_up(*left_.begin(), Status::failed, error.what());
        }
        break;
      }
      follow(*python);
    }
    send_(message::Done{});
    return {};
  }

 private:
  /// On the cases that are left.
  std::unique_ptr<Process> start() const {
    Job rest = job_;
    rest.cases.clear();
    for (const size_t place : left_) {
      rest.cases.push_back(job_.cases[place]);
    }
    const std::vector<std::string> command = python_command();
    if (!std::filesystem::exists(command[1])) {
      throw EngineError(fmt::format("Python kernels need the folder {}; install Warpfold again",
                                    printable(command[1])));
    }
    try {
      auto python = std::make_unique<Process>(command);
      python->send(to_line(rest));
      if (!next_from(*python, start_limit_s)) {
        throw EngineError(fmt::format("{} could not load the engine ({})", quote(command[0]),
                                      python->cause_of_end()));
      }
      return python;
    } catch (const EngineError& error) {
      throw EngineError(fmt::format(
          "{}; install Python 3.10 or later, or set WARPFOLD_PYTHON to it", error.what()));
    }
  }

  /// Each engine finishes at least one case, or has one blamed for its end.
  void follow(Process& python) {
    const std::vector<size_t> places(left_.begin(), left_.end());
    size_t current = places.front();
    while (auto message = next_from(python)) {
      if (const auto* working = std::get_if<message::Working>(&*message)) {
        current = places.at(working->index);
        send_(message::Working{current, working->launching});
      } else if (auto* point = std::get_if<message::Point>(&*message)) {
        report(places.at(point->index), std::move(point->measurement));
      } else if (left_.size() < places.size()) {  // it is done, or a fault on the GPU has ended it
        python.dismiss();
        return;
      }
    }
    if (!left_.empty()) {
      blame(left_.contains(current) ? current : *left_.begin(), python);
    }
  }

  void blame(size_t place, Process& python) {
    const std::string cause = python.cause_of_end();
    const std::string traceback = traceback_in(python.last_errors());
    if (!cause.starts_with(fmt::format("signal {},", SIGALRM))) {
      // With a traceback, the last words are only the end of it.
      give_up(place, Status::failed,
              fmt::format("Python ended ({}){}",
                          traceback.empty() ? cause : cause.substr(0, cause.find(':')), traceback));
      return;
    }
    give_up(place, Status::failed,
            fmt::format("a call passed the limit of {}, or of {} for the first{}",
                        format_seconds(job_.launch_limit_s),
                        format_seconds(job_.launch_limit_s * first_call_factor), traceback));
    // One that hangs twice is likely to go on so, and each time costs the whole limit.
    const Case& late = job_.cases[place];
    if (++hangs_[late.kernel] < 2) {
      return;
    }
    for (const size_t other : std::set(left_)) {
      if (job_.cases[other].kernel == late.kernel && job_.cases[other].n >= late.n) {
        give_up(other, Status::skipped,
                "not called: it passed the time limit twice, last at " + format_count(late.n));
      }
    }
  }

  void give_up(size_t place, Status status, std::string reason) {
    report(place, unmeasured(job_.cases[place], status, std::move(reason)));
  }

  void report(size_t place, Measurement measurement) {
    left_.erase(place);
    send_(message::Point{place, std::move(measurement)});
  }

  const Job& job_;
  const Send& send_;
  std::set<size_t> left_;
  std::map<std::string, int> hangs_;
};

}  // namespace

std::string run_in_python(const Job& job, const Send& send) {
  return PythonJob(job, send).run();
}

}  // namespace wf
