// What the main window says about the machine that it measures on.
#include <QLabel>

#include "ui/setup/gpu_menu.hpp"
#include "ui/setup/setup_panel.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/widgets/notice_bar.hpp"
#include "ui/widgets/strings.hpp"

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
  connect(gpus_, &GpuMenu::news, notices_, &NoticeBar::inform);
  if (first) {
    gpus_->connect_to(*first);
  }
}

void MainWindow::follow_engine() {
  const EngineInfo& engine = *measurer_.engine();
  setup_->set_engine(engine);
  if (!measurer_.running()) {
    status_->setText(engine.gpus.empty()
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
