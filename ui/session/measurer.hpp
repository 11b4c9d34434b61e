#pragma once

#include <QObject>
#include <QTimer>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/client/engine_client.hpp"
#include "engine/plot/chart.hpp"
#include "engine/session/plan.hpp"
#include "engine/system/stopwatch.hpp"
#include "ui/session/background.hpp"

namespace wf {

/// Drives the engine process from a worker thread. Its signals come on the UI thread, a few a
/// second however fast the points arrive.
class Measurer : public QObject {
  Q_OBJECT

 public:
  explicit Measurer(std::vector<std::string> command);
  ~Measurer() override;

  /// Empty until an engine has answered.
  const std::optional<EngineInfo>& engine() const { return engine_; }
  bool running() const { return running_; }
  /// The other machine, from the call of move_to; empty for this one.
  const std::optional<Remote>& remote() const { return remote_; }
  /// From move_to until the engine there has answered. Nothing can be started meanwhile.
  bool connecting() const { return connecting_; }

  /// Does not wait for it.
  void start_engine();
  /// Changes to an engine on another machine or, with none, on this one, without waiting for it.
  /// If the other cannot be had, or stop() comes first, it changes to this one.
  void move_to(std::optional<Remote> remote, LoginPrompter prompter = {});

  void start(const Plan& plan);
  /// Has the engine compile and simulate a user's kernel, which counts as running. `done` is given
  /// nothing after stop() or a problem.
  void inspect(InspectRequest inspect_request,
               std::function<void(const std::optional<Inspection>&)> done);
  void stop();
  /// Stops, and returns once the last points have been signalled.
  void stop_and_wait();

 signals:
  /// running(), connecting() or engine() may have changed.
  void state_changed();
  void moving();
  void engine_known();
  void started();
  void progressed(const wf::Progress& progress);
  /// The run so far, with at least one point.
  void measured(const wf::RunPtr& run);
  void finished(bool complete);
  /// Something that the user should be told, such as the death of an engine.
  void problem(const QString& text);

 private:
  void take_greeting(const std::optional<EngineInfo>& engine, const QString& failure);
  void know(const EngineInfo& engine);
  bool measure(Plan plan);
  void poll();
  void end(const RunPtr& run, bool complete);

  std::optional<EngineInfo> engine_;
  std::vector<std::string> local_command_;
  std::optional<Remote> remote_;
  unsigned moves_ = 0;  // tells the answer of an engine that has been left
  bool connecting_ = false;
  bool running_ = false;
  bool closing_ = false;
  unsigned serial_ = 0;  // tells a late snapshot from those of the next run
  QTimer poll_timer_;

  std::unique_ptr<EngineClient> client_;  // the worker's alone
  StopFlag stop_ = false;

  std::mutex mutex_;  // the UI thread never takes it, since a copy under it can be long
  Run live_;
  std::optional<Progress> progress_;
  size_t points_copied_ = 0;
  Stopwatch since_copy_;

  Background copier_;
  Background worker_;
};

}  // namespace wf
