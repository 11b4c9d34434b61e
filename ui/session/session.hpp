#pragma once

#include <QObject>

#include "engine/plot/describe.hpp"
#include "engine/session/trace_request.hpp"
#include "ui/session/measurer.hpp"
#include "ui/session/preferences.hpp"
#include "ui/session/run_store.hpp"
#include "ui/session/selection.hpp"

namespace wf {

/// All that the parts of a window share. A view knows this, and neither the shell nor another view:
/// it emits one of these signals, and whoever it concerns has connected to it.
class Session : public QObject {
  Q_OBJECT

 public:
  /// Does not start the engine.
  explicit Session(std::vector<std::string> engine = EngineClient::local_command());

  /// On the chosen GPU. The points become a run in `runs` as they arrive.
  void measure(Plan plan);
  /// A run with no points, as a measurement would now begin it.
  Run empty_run() const;

  Preferences preferences = load_preferences(preferences_path());
  Selection selection;
  RunStore runs{selection, recovery_folder()};
  Measurer measurer;
  uint64_t device = 0;  // the chosen GPU

 signals:
  /// For the status bar.
  void told(const QString& text);
  // These two stay on screen until they are dismissed, or the user goes elsewhere.
  void notice(const QString& text);
  void problem(const QString& text);

  /// What can be measured, or what should stand around the view in front, may have changed.
  void changed();
  /// The user has gone to another tab, experiment or run.
  void navigated();
  /// A view asks to come to the front.
  void raise_asked(QWidget* page);
  /// A run of another experiment has come on screen, which is best charted like this.
  void experiment_shown(const wf::ChartRequest& defaults);

  /// Step through a kernel from a file, read anew. Without `input`, the operation, block size,
  /// length and numbers stay as they are.
  void step_asked(const wf::KernelFile& file, const std::optional<wf::TraceRequest>& input);
  /// Stepping has come to this line; 0 for none.
  void stepped_to(const std::string& kernel, int line);
  void stepping_ended();
};

}  // namespace wf
