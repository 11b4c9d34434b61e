#include "ui/session/session.hpp"

#include "engine/text/text.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

Session::Session(std::vector<std::string> engine) : measurer(std::move(engine)) {
  connect(&measurer, &Measurer::measured, this, [this](const RunPtr& run) {
    runs.update_live(run);
    runs.autosave();
  });
  connect(&measurer, &Measurer::finished, this, [this] { runs.end_live(); });
  connect(&measurer, &Measurer::state_changed, this, &Session::changed);
  connect(&selection, &Selection::run_replaced, this, &Session::changed);
  connect(&measurer, &Measurer::problem, this, &Session::problem);
  connect(&runs, &RunStore::problem, this, &Session::problem);
  connect(&runs, &RunStore::saved, this,
          [this](const QString& path) { emit told("Saved " + path); });
  connect(&runs, &RunStore::restored, this, [this](int count) {
    emit notice("Restored " + shown(counted(count, "unsaved run")) +
                " from an earlier window; see Runs. Ctrl+S saves one, and Ctrl+W discards it.");
  });
}

void Session::measure(Plan plan) {
  plan.device = device;
  plan.counters = plan.counters || preferences.counters;
  plan.cpu_for_gpu = measurer.engine() && measurer.engine()->gpus.empty();
  measurer.start(plan);
}

Run Session::empty_run() const {
  return begin_run(measurer.engine().value_or(EngineInfo()), {.device = device});
}

}  // namespace wf
