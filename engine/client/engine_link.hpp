#pragma once

#include <memory>

#include "engine/client/remote.hpp"
#include "engine/core/machine.hpp"
#include "engine/system/process.hpp"

namespace wf {

/// Starts one engine after another, each through an ssh of its own, a launcher, or both.
class EngineLink {
 public:
  /// A login that neither asks nor answers for `patience_s` is given up. A launcher may wait in a
  /// queue for as long as it likes.
  EngineLink(Remote remote, LoginPrompter prompter, double patience_s = 60);

  /// A process whose next line is the engine's hello; null if `stop` came first. During a job
  /// it tries several times. Throws an EngineError that says what to do.
  std::unique_ptr<Process> open(const StopFlag& stop);

  /// Takes note of a hello. Throws an EngineError if a job is under way and it is not from the
  /// machine that began it, as when one name stands for several.
  void welcome(const EngineInfo& engine);

  /// Marks the time during which a job is under way on a link, if there is one.
  class Working {
   public:
    explicit Working(EngineLink* link);
    Working(const Working&) = delete;
    Working& operator=(const Working&) = delete;
    ~Working();

   private:
    EngineLink* link_;
  };

  /// For a process whose output has ended: whether the connection failed, and not the engine. Tells
  /// the user, and throws an EngineError if `done`, the count of finished points, no longer grows,
  /// or if the launcher was at fault or was cancelled.
  bool was_lost(Process& ssh, size_t done);

  std::string host() const { return remote_.name(); }
  void tell(const std::string& news) const { prompter_.tell(news); }

 private:
  std::unique_ptr<Process> start(std::vector<std::string> environment) const;
  /// The ssh, with the hello next or else with its output ended; null if `stop` came first.
  std::unique_ptr<Process> log_in(const StopFlag& stop) const;
  bool link_failed(Process& ssh) const;
  std::string explain_failure(Process& ssh) const;

  Remote remote_;
  LoginPrompter prompter_;
  double patience_s_;
  std::string client_id_;
  std::optional<EngineInfo> known_;
  bool in_job_ = false;
  int losses_ = 0;  // in this job, since a point last finished
  size_t done_at_loss_ = 0;
};

}  // namespace wf
