#include "ui/shell/experiment_chooser.hpp"

#include <algorithm>
#include <utility>

#include "engine/formats/built_in.hpp"
#include "ui/setup/setup_panel.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {

ExperimentChooser::ExperimentChooser(Session& session, SetupPanel& setup,
                                     std::function<void()> chosen)
    : session_(session), setup_(setup), chosen_(std::move(chosen)) {
  connect(&session.selection, &Selection::overlay_changed, this, &ExperimentChooser::name_run);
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
  connect(experiments_, &QComboBox::activated, this, [this](int row) {
    chosen_();
    choose(presets().at(row));
  });
  experiments_->setPlaceholderText("None");

  gpus_ =
      add_field<QComboBox>(bar, "recorded-gpu", "Recor&ded on",
                           "The GPU whose recorded run is shown. All shows them in one chart.", 7);
  for (const RecordedRun& recording : recordings()) {
    if (gpus_->findData(shown(recording.gpu)) < 0) {
      gpus_->addItem(shown(recording.gpu).toUpper(), shown(recording.gpu));
    }
  }
  gpus_->addItem("All", "all");
  gpus_->setPlaceholderText("None");
  connect(gpus_, &QComboBox::activated, this, [this] {
    session_.preferences.recorded_gpu = gpus_->currentData().toString();
    chosen_();
    show_recording();
  });
}

void ExperimentChooser::choose(const Preset& preset) {
  preset_ = &preset;
  setup_.load({preset.sweeps, preset.sampling, preset.id});
  shown_preset_.clear();  // so that choosing it again goes back to the chart that suits it
  show_recording();
}

void ExperimentChooser::load_run_settings() {
  const Run& run = *session_.selection.run();
  session_.selection.hide({});
  setup_.load({run.sweeps, run.sampling, run.preset});
  emit session_.told("Loaded the run's settings. Run measures them here.");
}

void ExperimentChooser::show_recording() {
  const Preset& preset = *preset_;
  const std::string gpu = session_.preferences.recorded_gpu.toStdString();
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
    session_.runs.browse_empty(preset.id);
  }
  session_.runs.open(names, Arrival::browsed);
}

void ExperimentChooser::step(int direction) {
  const auto next = static_cast<size_t>(preset_ - presets().data() + direction);
  if (next < presets().size()) {
    chosen_();
    choose(presets()[next]);
  }
}

void ExperimentChooser::name_run() {
  const Overlay overlay = session_.selection.overlay();
  const Run& run = *session_.selection.run();
  experiments_->setCurrentIndex(experiments_->findData(shown(run.preset)));
  const bool recorded = std::ranges::all_of(overlay.runs, [&](const RunPtr& other) {
    return other->origin == Origin::recorded && other->preset == run.preset;
  });
  const QString gpu =
      overlay.runs.size() > 1 ? "All" : shown(hardware_name(run)).section(' ', 0, 0);
  gpus_->setCurrentIndex(recorded ? gpus_->findText(gpu) : -1);
}

void ExperimentChooser::follow_run() {
  const Run& run = *session_.selection.run();
  const Preset* preset = find_preset(run.preset);
  name_run();
  if (preset == nullptr) {
    if (run.user_kernels.empty()) {  // attempts come and go with the Edit tab
      session_.selection.hide({});
      shown_preset_.clear();
    }
    return;
  }
  if (!session_.runs.loading()) {
    preset_ = preset;
    // The settings follow the run on screen, unless the user has changed them.
    if (const std::string loaded = setup_.plan().preset; !loaded.empty() && loaded != preset->id) {
      setup_.load({preset->sweeps, preset->sampling, preset->id});
    }
  }
  // Another run of the same experiment keeps the user's view, so that the two can be compared.
  if (std::exchange(shown_preset_, run.preset) != run.preset) {
    session_.selection.hide({});
    emit session_.experiment_shown(default_request(run));
  }
}

}  // namespace wf
