// The near end of the pipe: starts engines, gives them jobs and replaces those that die. The
// window's worker thread and `warpfold run` both measure through it. Its calls block.
#pragma once

#include <functional>
#include <memory>

#include "engine/client/engine_link.hpp"
#include "engine/client/progress.hpp"
#include "engine/core/job.hpp"
#include "engine/core/machine.hpp"
#include "engine/system/process.hpp"
#include "engine/trace/inspection.hpp"

namespace wf {

struct JobListener {
  std::function<void(Measurement)> point;
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  /// Something that the user should be told, such as the death of an engine.
  std::function<void(const std::string&)> notice = [](const std::string&) {};
};

class EngineClient {
 public:
  /// `warpfold serve`, from the folder of the running program.
  static std::vector<std::string> local_command();

  explicit EngineClient(std::vector<std::string> command = local_command());
  /// For engines on another machine or behind a launcher. They are sent the input files.
  /// A lost connection costs no point.
  explicit EngineClient(std::unique_ptr<EngineLink> link);
  EngineClient(const EngineClient&) = delete;
  EngineClient& operator=(const EngineClient&) = delete;
  ~EngineClient();

  /// Starts an engine unless one is running, and returns what it said of itself. Empty if `stop`
  /// came first. Throws an EngineError.
  std::optional<EngineInfo> connect(const StopFlag& stop);

  /// Reports one point for each case and process, and returns true; or false as soon as `stop` is
  /// set. If the engine dies, the case that it was working on is reported as failed and a fresh
  /// engine takes the rest. Throws an EngineError if no engine can be had; what was reported until
  /// then stands.
  bool run(const Job& job, const JobListener& listener, const StopFlag& stop);

  /// Has the engine compile and simulate a user's kernel; no GPU is used. Empty if `stop` came
  /// first. Throws an EngineError.
  std::optional<Inspection> inspect(InspectRequest inspect_request, const StopFlag& stop);

 private:
  std::optional<Inspection> inspect_once(const InspectRequest& inspect_request,
                                         const StopFlag& stop);
  bool run_once(const Job& job, const JobListener& listener, const StopFlag& stop);
  void retire();

  std::vector<std::string> command_;
  std::unique_ptr<EngineLink> link_;  // if there is one, it starts the engines
  std::unique_ptr<Process> engine_;
  std::optional<EngineInfo> info_;    // of engine_, once it has said hello
  std::unique_ptr<Process> retired_;  // killed, but perhaps still holding the GPU's memory
};

// When a link goes dead, the server may not learn of it for minutes. The engine there would go on
// measuring beside the one that replaces it, and spoil its times. So a client's engines share an
// id, which only one of them holds at a time.
inline constexpr const char* client_id_variable = "WARPFOLD_SEAT";

/// If that variable gives an id, ends the engine that holds it and waits until it has gone. This
/// one then ends in its turn when another asks.
void replace_earlier_engine();

}  // namespace wf
