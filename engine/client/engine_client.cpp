#include "engine/client/engine_client.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/core/counters.hpp"
#include "engine/core/shape.hpp"
#include "engine/formats/kernel_file.hpp"
#include "engine/formats/messages.hpp"
#include "engine/system/input_files.hpp"
#include "engine/system/stopwatch.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// Engines that may die in a row, with no point finished between them, before the job is given up.
constexpr int max_deaths = 5;

std::optional<Message> next_message(Process& engine, const StopFlag& stop,
                                    std::optional<double> limit_s = {}) {
  while (const auto line = engine.read_line(stop, limit_s)) {
    try {
      if (auto message = read_message(*line)) {
        return message;
      }
    } catch (const InputError& error) {
      throw EngineError(fmt::format("the engine sent a bad message: {}", error.what()));
    }
  }
  return std::nullopt;
}

std::set<std::string> input_files_of(const Job& job) {
  std::set<std::string> paths;
  for (const Case& point : job.cases) {
    if (point.pattern == Pattern::file) {
      paths.insert(point.source);
    }
    if (!point.input2.empty()) {
      paths.insert(point.input2);
    }
    if (!point.segments.empty() && !parse_segments(point.segments)) {
      paths.insert(point.segments);
    }
  }
  return paths;
}

/// False if the engine ended or `stop` came first.
bool upload(const std::string& path, Process& engine, const EngineLink& link,
            const StopFlag& stop) {
  constexpr size_t part_bytes = 3 << 20;
  const Descriptor file = open_input_file(path);
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    fail_with_errno("read", path);
  }
  if (const auto size = static_cast<uint64_t>(status.st_size); size > 10 * part_bytes) {
    link.tell(fmt::format("sending {} ({}) to {}", quote(path), format_bytes(size), link.host()));
  }
  for (Upload part{path};; part.offset += part.bytes.size()) {
    part.bytes.resize(part_bytes);
    const ssize_t got = read(file.get(), part.bytes.data(), part_bytes);
    if (got < 0) {
      fail_with_errno("read", path);
    }
    part.bytes.resize(got);
    engine.send(to_line(part));
    const auto answer = next_message(engine, stop);
    if (const auto* refused = answer ? std::get_if<message::Refused>(&*answer) : nullptr) {
      throw EngineError(fmt::format("{} cannot take {}: {}", link.host(), quote(path),
                                    refused->reason.find("'upload'") == std::string::npos
                                        ? printable(refused->reason)
                                        : "it needs a newer Warpfold"));
    }
    if (!answer || got == 0) {
      return answer.has_value();
    }
  }
}

/// Keeps account of a job's cases across the engines that work on it.
class Ledger {
 public:
  Ledger(const Job& job, const JobListener& listener, EngineLink* link)
      : job_(job),
        listener_(listener),
        link_(link),
        forecast_(job.cases),
        reported_(job.cases.size()) {}

  bool finished() const { return done_ == job_.cases.size(); }

  /// A job of the cases that are left. Messages then count in it.
  Job remainder() {
    Job rest{job_.task, job_.device, job_.sampling, {}, job_.user_kernels, job_.launch_limit_s};
    rest.counters = job_.counters;
    sent_.clear();
    for (size_t i = 0; i < job_.cases.size(); ++i) {
      if (!reported_[i]) {
        sent_.push_back(i);
        rest.cases.push_back(job_.cases[i]);
      }
    }
    current_ = sent_.front();
    return rest;
  }

  /// Follows one engine's answers. True if they end with the job done.
  bool follow(Process& engine, const StopFlag& stop) {
    std::optional<double> limit_s;
    while (auto message = next_message(engine, stop, limit_s)) {
      limit_s.reset();
      if (const auto* working = std::get_if<message::Working>(&*message)) {
        limit_s = working->launching ? std::optional(job_.launch_limit_s) : std::nullopt;
        current_ = place_of(working->index);
        show_progress();
      } else if (auto* point = std::get_if<message::Point>(&*message)) {
        deaths_ = 0;
        report(place_of(point->index), std::move(point->measurement));
      } else if (const auto* refused = std::get_if<message::Refused>(&*message)) {
        throw EngineError("the engine refused the job: " + printable(refused->reason));
      } else if (std::holds_alternative<message::ContextLost>(*message)) {
        listener_.notice("a fault on the GPU ended the engine; going on with a fresh one");
        count_death("a fault on the GPU");
        return false;
      } else if (std::holds_alternative<message::Hello>(*message)) {
        throw EngineError("the launcher started several engines; give srun --ntasks=1");
      } else if (std::holds_alternative<message::Done>(*message) && finished()) {
        return true;
      } else {
        throw EngineError("the engine left its job unfinished");
      }
    }
    if (limit_s && !stop && engine.has_output()) {
      give_up_on_kernel();
    } else if (!stop && !finished() && (link_ == nullptr || !link_->was_lost(engine, done_))) {
      blame(engine.cause_of_end());
    }
    return false;
  }

 private:
  size_t place_of(uint64_t index) const {
    if (index >= sent_.size() || reported_[sent_[index]]) {
      throw EngineError("the engine spoke of a case that it was not given");
    }
    return sent_[index];
  }

  void report(size_t place, Measurement measurement) {
    reported_[place] = true;
    ++done_;
    forecast_.finished(measurement);
    if (job_.counters && lacks_counters(measurement) && !std::exchange(told_of_counters_, true)) {
      listener_.notice(why_no_counters(measurement, "this engine is too old to read them"));
    }
    listener_.point(std::move(measurement));
    show_progress();
  }

  void show_progress() const {
    listener_.progress(
        {job_.cases[current_], done_, job_.cases.size(), forecast_.seconds_left(watch_.seconds())});
  }

  void blame(const std::string& cause) {
    if (reported_[current_]) {
      current_ = std::ranges::find(reported_, false) - reported_.begin();
    }
    const Case& point = job_.cases[current_];
    listener_.notice(
        fmt::format("the engine died ({}) at {}; that point is marked failed, and a "
                    "fresh engine takes the rest",
                    cause, describe(point)));
    report(current_, unmeasured(point, Status::failed, fmt::format("the engine died ({})", cause)));
    count_death(cause);
  }

  /// Each of its larger sizes would hold the GPU as long again.
  void give_up_on_kernel() {
    const Case& late = job_.cases[current_];
    const std::string cause =
        fmt::format("a launch passed the limit of {}{}", format_seconds(job_.launch_limit_s),
                    link_ != nullptr ? " (or the connection stalled)" : "");
    listener_.notice(fmt::format("{} at {}, so the engine was ended; a fresh one takes the rest",
                                 cause, describe(late)));
    report(current_, unmeasured(late, Status::failed, cause));
    for (size_t place = 0; place < job_.cases.size(); ++place) {
      const Case& point = job_.cases[place];
      if (!reported_[place] && point.kernel == late.kernel && point.n >= late.n) {
        report(place,
               unmeasured(point, Status::skipped,
                          fmt::format("not launched: {} at {}", cause, format_count(late.n))));
      }
    }
  }

  void count_death(const std::string& cause) {
    if (++deaths_ == max_deaths && !finished()) {
      throw EngineError(fmt::format("gave up after {} engines died in a row ({})", deaths_, cause));
    }
  }

  const Job& job_;
  const JobListener& listener_;
  EngineLink* link_;  // null for a local engine
  Forecast forecast_;
  Stopwatch watch_;
  std::vector<bool> reported_;
  std::vector<size_t> sent_;
  size_t current_ = 0;
  size_t done_ = 0;
  bool told_of_counters_ = false;
  int deaths_ = 0;
};

}  // namespace

std::vector<std::string> EngineClient::local_command() {
  return {sibling_program("warpfold"), "serve"};
}

EngineClient::EngineClient(std::vector<std::string> command) : command_(std::move(command)) {}

EngineClient::EngineClient(std::unique_ptr<EngineLink> link) : link_(std::move(link)) {}

EngineClient::~EngineClient() {
  if (info_ && !link_) {  // and so the engine is idle, and no dead link can keep us waiting
    engine_->dismiss();
  }
}

std::optional<EngineInfo> EngineClient::connect(const StopFlag& stop) {
  if (info_ && engine_->has_ended()) {
    retire();
  }
  if (!engine_) {
    retired_.reset();
    engine_ = link_ ? link_->open(stop) : std::make_unique<Process>(command_);
  }
  while (engine_ && !info_) {
    const auto message = next_message(*engine_, stop);
    if (!message && stop) {
      break;
    }
    if (!message) {
      const std::string cause = engine_->cause_of_end();
      retire();
      throw EngineError(fmt::format("the engine ended as it started ({})", cause));
    }
    if (const auto* hello = std::get_if<message::Hello>(&*message)) {
      if (hello->version != pipe_version) {
        retire();
        throw EngineError(fmt::format(
            "the engine{} speaks version {} of the pipe and this program {}; use the same release",
            link_ ? " on " + link_->host() : "", hello->version, pipe_version));
      }
      if (link_) {
        link_->welcome(hello->engine);
      }
      info_ = hello->engine;
    }
  }
  return info_;
}

bool EngineClient::run(const Job& job, const JobListener& listener, const StopFlag& stop) {
  const EngineLink::Working working(link_.get());
  JobListener counting = listener;
  for (uint64_t process = 0; process < job.processes; ++process) {
    counting.progress = [&, process, watch = Stopwatch()](Progress progress) {
      const auto later = static_cast<double>(job.processes - 1 - process);
      if (progress.seconds_left) {
        *progress.seconds_left += later * (watch.seconds() + *progress.seconds_left);
      }
      progress.done += process * progress.total;
      progress.total *= job.processes;
      listener.progress(progress);
    };
    if (process > 0 && engine_) {
      engine_->dismiss();
      retire();
    }
    if (!run_once(job, counting, stop)) {
      return false;
    }
  }
  return true;
}

bool EngineClient::run_once(const Job& job, const JobListener& listener, const StopFlag& stop) {
  Ledger ledger(job, listener, link_.get());
  const auto send_file = [&](const std::string& path) {
    return upload(path, *engine_, *link_, stop);
  };
  try {
    while (!ledger.finished() && !stop && connect(stop)) {
      const Job rest = ledger.remainder();
      // If that fails the engine has gone, as following it will show.
      if (!link_ || std::ranges::all_of(input_files_of(rest), send_file)) {
        engine_->send(to_line(rest));
      }
      // Ending the process is the only way to cancel a call that is running on the GPU.
      if (!ledger.follow(*engine_, stop)) {
        retire();
      }
    }
  } catch (...) {
    retire();
    throw;
  }
  return ledger.finished();
}

std::optional<Inspection> EngineClient::inspect(InspectRequest inspect_request,
                                                const StopFlag& stop) {
  // The engine may be on another machine, so the headers that its compiler misses are found here.
  std::optional<Inspection> inspection = inspect_once(inspect_request, stop);
  while (inspection && add_headers(inspect_request.kernel, inspection->missing_headers)) {
    inspection = inspect_once(inspect_request, stop);
  }
  if (inspection) {
    if (inspection->covered == Soundness::refused) {  // an older engine does not say
      inspection->covered = inspection->soundness;
    }
    inspection->headers = std::move(inspect_request.kernel.headers);
  }
  return inspection;
}

std::optional<Inspection> EngineClient::inspect_once(const InspectRequest& inspect_request,
                                                     const StopFlag& stop) {
  try {
    if (!connect(stop)) {
      return std::nullopt;
    }
    engine_->send(to_line(inspect_request));
    auto message = next_message(*engine_, stop);
    if (auto* inspected = message ? std::get_if<message::Inspected>(&*message) : nullptr) {
      return std::move(inspected->inspection);
    }
    if (!stop) {
      throw EngineError(
          message ? "the engine cannot take a kernel of your own; it needs a newer Warpfold"
                  : fmt::format("the engine ended while it checked {} ({})",
                                quote(inspect_request.kernel.file_name), engine_->cause_of_end()));
    }
  } catch (...) {
    retire();
    throw;
  }
  retire();
  return std::nullopt;
}

void EngineClient::retire() {
  if (engine_) {
    engine_->kill();
    retired_ = std::move(engine_);
  }
  info_.reset();
}

}  // namespace wf
