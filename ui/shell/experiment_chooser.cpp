#include "ui/shell/experiment_chooser.hpp"

#include <algorithm>
#include <utility>

#include "engine/formats/built_in.hpp"
#include "ui/setup/setup_panel.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {

ExperimentChooser::ExperimentChooser(Session& session, SetupPanel& setup)
    : session_(session), setup_(setup) {
  connect(&session.selection, &Selection::run_replaced, this, &ExperimentChooser::follow_run);
}

void ExperimentChooser::add_to(QToolBar& bar) {
  experiments_ = add_field<QComboBox>(
      bar, "experiment", "E&xperiment",
      "Shows the experiment's recorded run, and loads its settings for Run", 7);
  for (const Preset& preset : presets()) {
    experiments_->addItem(shown(preset.title), shown(preset.id));
    experiments_->setItemData(experiments_->count() - 1, plain_tip(shown(preset.text)),
                              Qt::ToolTipRole);
  }
  connect(experiments_, &QComboBox::activated, this,
          [this](int row) { choose(presets().at(row)); });

  gpus_ = add_field<QComboBox>(bar, "recorded-gpu", "Recor&ded on",
                               "Whose recorded runs are shown. All overlays them.", 7);
  for (const RecordedRun& recording : recordings()) {
    if (gpus_->findData(shown(recording.gpu)) < 0) {
      gpus_->addItem(shown(recording.gpu).toUpper(), shown(recording.gpu));
    }
  }
  gpus_->addItem("All", "all");
  gpus_->setCurrentIndex(std::max(gpus_->findData(session_.preferences.recorded_gpu), 0));
  connect(gpus_, &QComboBox::activated, this, [this] {
    session_.preferences.recorded_gpu = gpus_->currentData().toString();
    show_recording();
  });
}

void ExperimentChooser::load(const Plan& plan) {
  if (const int row = experiments_->findData(shown(plan.preset)); row >= 0) {
    experiments_->setCurrentIndex(row);
  }
  setup_.load(plan);
}

void ExperimentChooser::choose(const Preset& preset) {
  load({preset.sweeps, preset.sampling, preset.id});
  shown_preset_.clear();  // so that choosing it again goes back to the chart that suits it
  show_recording();
}

void ExperimentChooser::load_run_settings() {
  const Run& run = *session_.selection.run();
  load({run.sweeps, run.sampling, run.preset});
  emit session_.told("Loaded the run's settings. Run measures them here.");
}

void ExperimentChooser::show_recording() {
  const Preset& preset = presets().at(experiments_->currentIndex());
  const std::string gpu = gpus_->currentData().toString().toStdString();
  std::vector<std::string> names;
  for (const RecordedRun& recording : recordings()) {
    if (recording.preset == preset.id && (names.empty() || gpu == "all")) {
      names.push_back(recording.name());
    } else if (recording.preset == preset.id && recording.gpu == gpu) {
      names = {recording.name()};
    }
  }
  if (names.empty()) {
    emit session_.told("This experiment has no recorded run. Run measures it here.");
  }
  session_.runs.open(names, Arrival::browsed);
}

void ExperimentChooser::follow_run() {
  const Run& run = *session_.selection.run();
  const Preset* preset = find_preset(run.preset);
  const bool is_last = !session_.runs.loading();
  if (const int gpu = gpus_->findText(shown(hardware_name(run)).section(' ', 0, 0));
      run.origin == Origin::recorded && gpu >= 0 && is_last &&
      session_.selection.overlay().runs.size() == 1) {
    gpus_->setCurrentIndex(gpu);
  }
  // The settings follow the run on screen, unless the user has changed them.
  if (const std::string loaded = setup_.plan().preset;
      preset != nullptr && !loaded.empty() && loaded != preset->id && is_last) {
    load({preset->sweeps, preset->sampling, preset->id});
  }
  // Another run of the same experiment keeps the user's view, so that the two can be compared.
  if (std::exchange(shown_preset_, run.preset) != run.preset && preset != nullptr) {
    emit session_.experiment_shown(default_request(run));
  }
}

}  // namespace wf
