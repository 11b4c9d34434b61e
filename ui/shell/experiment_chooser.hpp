#pragma once

#include <QComboBox>

#include "engine/formats/built_in.hpp"
#include "ui/session/session.hpp"

class QToolBar;

namespace wf {

class SetupPanel;

/// The lists of experiments and of recorded GPUs. It keeps them, the settings and the run on screen
/// in step.
class ExperimentChooser : public QObject {
 public:
  /// `chosen` is called when the user has asked for another recorded run.
  ExperimentChooser(Session& session, SetupPanel& setup, std::function<void()> chosen);

  void add_to(QToolBar& bar);
  /// Loads its settings, and shows its recorded run.
  void choose(const Preset& preset);
  void load_run_settings();
  /// The next experiment, or with -1 the one before, if there is one.
  void step(int direction);

 private:
  void show_recording();
  void follow_run();
  void name_run();

  Session& session_;
  SetupPanel& setup_;
  QComboBox* experiments_ = nullptr;
  QComboBox* gpus_ = nullptr;
  std::function<void()> chosen_;
  const Preset* preset_ = nullptr;  // the last that was chosen or on screen
  std::string shown_preset_;        // that the chart was last set up for
};

}  // namespace wf
