#include "ui/setup/gpu_menu.hpp"

#include <QAbstractItemView>
#include <QKeyEvent>
#include <algorithm>

#include "engine/core/run.hpp"
#include "engine/text/text.hpp"
#include "ui/session/session.hpp"
#include "ui/setup/login_dialogs.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

GpuMenu::GpuMenu(Session& session)
    : session_(session), measurer_(session.measurer), known_(session.preferences.machines) {
  connect(&session, &Session::changed, this, [this] { setEnabled(!measurer_.running()); });
  connect(&measurer_, &Measurer::engine_known, this, &GpuMenu::follow_engine);
  connect(&measurer_, &Measurer::moving, this, [this] {
    session_.device = 0;
    fill();
  });
  connect(this, &QComboBox::activated, this, [this](int row) {
    const std::function<void()> choose = choices_.at(row);  // a copy, as it may refill the list
    choose();
    setCurrentIndex(static_cast<int>(session_.device));
    emit session_.changed();
  });
  fill();
}

QSize GpuMenu::sizeHint() const {
  return QComboBox::sizeHint().boundedTo({190, QWIDGETSIZE_MAX});
}

// A closed list would act on each row that the keys or the wheel pass, and so log in by accident.
void GpuMenu::keyPressEvent(QKeyEvent* event) {
  const bool moves = event->key() >= Qt::Key_Home && event->key() <= Qt::Key_PageDown;
  const bool searches = !event->text().isEmpty() && event->text().at(0).isPrint();
  if (moves || searches) {
    showPopup();
  } else {
    QComboBox::keyPressEvent(event);
  }
}

void GpuMenu::wheelEvent(QWheelEvent* event) {
  event->ignore();
}

void GpuMenu::connect_to(Remote remote) {
  const auto found = std::ranges::find(known_, remote.host, &Remote::host);
  if (remote.program.empty() && remote.launcher.empty() && found != known_.end()) {
    remote.program = found->program;
  }
  move_to(remote);
}

void GpuMenu::move_to(const Remote& remote) {
  last_tried_ = remote;
  const auto tell = [this](const std::string& text) {
    QMetaObject::invokeMethod(this, [this, line = shown(text)] { emit session_.notice(line); });
  };
  measurer_.move_to(remote, {ask_in_dialogs(*window(), remote.host), tell});
}

void GpuMenu::ask_for_machine() {
  if (measurer_.running()) {
    emit session_.notice("Stop the run before you change the machine.");
    return;
  }
  open_machine_dialog(
      *window(), last_tried_, known_, [this](const Remote& remote) { move_to(remote); },
      [this](const std::string& host) {
        forget(host);
        fill();
      });
}

void GpuMenu::forget(const std::string& host) {
  std::erase_if(known_, [&](const Remote& other) { return other.host == host; });
}

void GpuMenu::follow_engine() {
  constexpr size_t most_machines = 8;
  if (const auto& remote = measurer_.remote(); remote && !remote->host.empty()) {
    forget(remote->host);
    known_.insert(known_.begin(), *remote);
    known_.resize(std::min(known_.size(), most_machines));
  }
  session_.device = measurer_.engine()->gpu(session_.device) ? session_.device : 0;
  fill();
}

void GpuMenu::add(const QString& text, std::function<void()> choose) {
  addItem(text);
  choices_.push_back(std::move(choose));
}

void GpuMenu::add_gpus() {
  const auto& engine = measurer_.engine();
  const auto& remote = measurer_.remote();
  const QString host = remote ? shown(remote->name()) + ": " : "";
  // The closed list has no room for a long name.
  setToolTip(plain_tip("The GPU that Run measures on, in " +
                       (remote ? shown(remote->name()) : "this machine")));
  if (!engine) {
    add(remote ? host + "connecting…" : "This machine", [] {});
  } else if (engine->gpus.empty()) {
    add(host + "CPU only", [] {});
    setToolTip(plain_tip(host + shown(capitalised(engine->no_gpu))));
  } else {
    for (const GpuInfo& gpu : engine->gpus) {
      add(host + shown(hardware_name({.gpu = gpu})),
          [this, row = count()] { session_.device = row; });
    }
  }
}

void GpuMenu::fill() {
  clear();
  choices_.clear();
  add_gpus();
  insertSeparator(count());
  choices_.emplace_back([] {});
  const auto& remote = measurer_.remote();
  if (remote) {
    add("This machine", [this] { measurer_.move_to({}); });
  }
  for (const Remote& machine : known_) {
    if (!remote || machine.host != remote->host) {
      add(shown(machine.host), [this, machine] { move_to(machine); });
    }
  }
  add("Another machine…", [this] { ask_for_machine(); });
  setCurrentIndex(static_cast<int>(session_.device));
  view()->setMinimumWidth(view()->sizeHintForColumn(0) + 40);
}

}  // namespace wf
