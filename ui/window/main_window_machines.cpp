// What the main window says about the machine that it measures on.
#include <QLabel>

#include "ui/base/strings.hpp"
#include "ui/measuring/card_menu.hpp"
#include "ui/measuring/setup_panel.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/notice_bar.hpp"

namespace wf {

void MainWindow::add_machines(const std::optional<Remote>& first) {
  connect(&measurer_, &Measurer::engine_known, this, &MainWindow::follow_engine);
  connect(&measurer_, &Measurer::moving, this, [this] {
    const auto& remote = measurer_.remote();
    if (remote) {
      notices_->dismiss();
    }
    status_->setText(remote ? "Connecting to " + shown(remote->host) + "… Stop (Esc) gives up."
                            : "Starting the engine…");
    update_commands();
  });
  connect(cards_, &CardMenu::news, notices_, &NoticeBar::inform);
  if (first) {
    cards_->connect_to(*first);
  }
}

void MainWindow::follow_engine() {
  const EngineInfo& engine = *measurer_.engine();
  setup_->set_engine(engine);
  if (!measurer_.running()) {
    status_->setText(engine.cards.empty()
                         ? "No GPU: only the CPU kernels can be measured" +
                               (measurer_.remote() ? where() : " here") + "."
                         : "Ready. Run (F5) measures the ticked kernels" + where() + ".");
  }
  update_commands();
}

/// " on HOST"; empty for this machine.
QString MainWindow::where() const {
  return measurer_.remote() ? " on " + shown(measurer_.remote()->host) : "";
}

}  // namespace wf
