#pragma once

#include <QObject>
#include <QTimer>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/client/engine_client.hpp"
#include "engine/model/stopwatch.hpp"
#include "ui/base/background.hpp"
#include "ui/figures/chart.hpp"
#include "ui/measuring/plan.hpp"

namespace wf {

/// Drives the engine process from a worker thread. Its signals come on the UI thread, a few a
/// second however fast the points arrive.
class Measurer : public QObject {
  Q_OBJECT

 public:
  /// Starts the engine, without waiting for it.
  explicit Measurer(std::vector<std::string> command);
  ~Measurer() override;

  /// Empty until an engine has answered.
  const std::optional<EngineInfo>& engine() const { return engine_; }
  bool running() const { return running_; }

  void start(const Plan& plan);
  void stop();
  /// Stops, and returns once the last points have been signalled.
  void stop_and_wait();

 signals:
  void engine_known();
  void progressed(const wf::Progress& progress);
  /// The run so far, with at least one point.
  void measured(const wf::RunPtr& run);
  void finished(bool complete);
  /// Something that the user should be told, such as the death of an engine.
  void problem(const QString& text);

 private:
  void greet_engine();
  void know(const EngineInfo& engine);
  bool measure(const Plan& plan);
  void poll();
  void end(const RunPtr& run, bool complete);

  std::optional<EngineInfo> engine_;
  bool running_ = false;
  bool closing_ = false;
  unsigned serial_ = 0;  // tells a late snapshot from those of the next run
  QTimer poll_timer_;

  EngineClient client_;  // the worker's alone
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
