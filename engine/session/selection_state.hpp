#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/plot/chart.hpp"

namespace wf {

/// Runs that are drawn together.
struct Overlay {
  std::vector<RunPtr> runs;
  std::vector<std::string> names;  // tell them apart where their hardware does not

  bool operator==(const Overlay&) const = default;
};

/// What the user is looking at. The charts, the table and every other part share one of these.
class SelectionState {
 public:
  virtual ~SelectionState() = default;

  /// Never null; it has no points until a run is shown.
  const RunPtr& run() const { return run_; }
  /// run(), with any others that are drawn with it.
  Overlay overlay() const;
  /// An id, or empty. One from a file need not be in the catalogue.
  const std::string& kernel() const { return kernel_; }
  /// One of the selected kernel's points, if the user picked one.
  const std::optional<Case>& point() const { return point_; }
  /// The run in which the point was picked, or null. Only for comparing with others: it may be
  /// gone.
  const Run* picked_in() const { return picked_in_; }
  /// Of the runs on screen, the one in which the point was picked, or else run().
  RunPtr picked_run() const;
  /// The run's measurement of point(), or null. Valid until the run changes.
  const Measurement* measurement() const;
  /// The kernels whose curves and bars the user has switched off.
  const std::set<std::string>& hidden() const { return hidden_; }

  /// Shows another run, and drops a point, or a user's or imported kernel, that it lacks.
  void show_run(RunPtr run);
  /// Shows a later state of the same run, as it is measured.
  void update_run(RunPtr run);
  /// Holds run(), or the run that is about to be shown. Fewer than two runs are no overlay.
  void set_overlay(Overlay overlay);
  void select_kernel(const std::string& kernel);
  void hide(std::set<std::string> kernels);
  void select_point(const Case& point, const Run* picked_in = nullptr);

 protected:
  /// Another run is shown. run_changed follows.
  virtual void run_replaced() {}
  virtual void run_changed() {}
  virtual void overlay_changed() {}
  virtual void hidden_changed() {}
  /// The kernel or the point has changed.
  virtual void selected() {}

 private:
  RunPtr run_ = std::make_shared<const Run>();
  Overlay overlay_;
  const Run* picked_in_ = nullptr;
  std::string kernel_;
  std::optional<Case> point_;
  std::set<std::string> hidden_;
};

}  // namespace wf
