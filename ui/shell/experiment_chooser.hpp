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
  ExperimentChooser(Session& session, SetupPanel& setup);

  void add_to(QToolBar& bar);
  /// Loads its settings, and shows its recorded run.
  void choose(const Preset& preset);
  void load_run_settings();

 private:
  void load(const Plan& plan);
  void show_recording();
  void follow_run();

  Session& session_;
  SetupPanel& setup_;
  QComboBox* experiments_ = nullptr;
  QComboBox* gpus_ = nullptr;
  std::string shown_preset_;  // of the run on screen
};

}  // namespace wf
