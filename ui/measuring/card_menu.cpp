#include "ui/measuring/card_menu.hpp"

#include <QAbstractItemView>
#include <QKeyEvent>
#include <algorithm>

#include "engine/model/run.hpp"
#include "ui/base/strings.hpp"
#include "ui/figures/wording.hpp"
#include "ui/measuring/login_dialogs.hpp"
#include "ui/measuring/measurer.hpp"

namespace wf {

CardMenu::CardMenu(Measurer& measurer, std::vector<Remote>& known)
    : measurer_(measurer), known_(known) {
  connect(&measurer, &Measurer::engine_known, this, &CardMenu::follow_engine);
  connect(&measurer, &Measurer::moving, this, [this] {
    device_ = 0;
    fill();
  });
  connect(this, &QComboBox::activated, this, [this](int row) {
    const std::function<void()> choose = choices_.at(row);  // a copy, as it may refill the list
    choose();
    setCurrentIndex(device_);
  });
  fill();
}

QSize CardMenu::sizeHint() const {
  return QComboBox::sizeHint().boundedTo({190, QWIDGETSIZE_MAX});
}

// A closed list would act on each row that the keys or the wheel pass, and so log in by accident.
void CardMenu::keyPressEvent(QKeyEvent* event) {
  const bool moves = event->key() >= Qt::Key_Home && event->key() <= Qt::Key_PageDown;
  const bool searches = !event->text().isEmpty() && event->text().at(0).isPrint();
  if (moves || searches) {
    showPopup();
  } else {
    QComboBox::keyPressEvent(event);
  }
}

void CardMenu::wheelEvent(QWheelEvent* event) {
  event->ignore();
}

void CardMenu::connect_to(Remote remote) {
  const auto found = std::ranges::find(known_, remote.host, &Remote::host);
  if (remote.program.empty() && found != known_.end()) {
    remote = *found;
  }
  move_to(remote);
}

void CardMenu::move_to(const Remote& remote) {
  last_tried_ = remote;
  const auto tell = [this](const std::string& text) {
    QMetaObject::invokeMethod(this, [this, line = shown(text)] { emit news(line); });
  };
  measurer_.move_to(remote, {ask_in_dialogs(*window(), remote.host), tell});
}

void CardMenu::ask_for_machine() {
  if (measurer_.running()) {
    emit news("Stop the run before you change the machine.");
    return;
  }
  open_machine_dialog(
      *window(), last_tried_, known_, [this](const Remote& remote) { move_to(remote); },
      [this](const std::string& host) {
        forget(host);
        fill();
      });
}

void CardMenu::forget(const std::string& host) {
  std::erase_if(known_, [&](const Remote& other) { return other.host == host; });
}

void CardMenu::follow_engine() {
  constexpr size_t most_machines = 8;
  if (const auto& remote = measurer_.remote()) {
    forget(remote->host);
    known_.insert(known_.begin(), *remote);
    known_.resize(std::min(known_.size(), most_machines));
  }
  device_ = measurer_.engine()->card(device_) ? device_ : 0;
  fill();
}

void CardMenu::add(const QString& text, std::function<void()> choose) {
  addItem(text);
  choices_.push_back(std::move(choose));
}

void CardMenu::add_cards() {
  const auto& engine = measurer_.engine();
  const auto& remote = measurer_.remote();
  const QString host = remote ? shown(remote->host) + ": " : "";
  // The closed list has no room for a long name.
  setToolTip(plain_tip("The card that Run measures on, in " +
                       (remote ? shown(remote->host) : "this machine")));
  if (!engine) {
    add(remote ? host + "connecting…" : "This machine", [] {});
  } else if (engine->cards.empty()) {
    add(host + "CPU only", [] {});
    setToolTip(plain_tip(host + shown(capitalised(engine->no_gpu))));
  } else {
    for (const Card& card : engine->cards) {
      add(host + shown(hardware_name({.card = card})), [this, row = count()] { device_ = row; });
    }
  }
}

void CardMenu::fill() {
  clear();
  choices_.clear();
  add_cards();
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
  setCurrentIndex(device_);
  view()->setMinimumWidth(view()->sizeHintForColumn(0) + 40);
}

}  // namespace wf
