// The Edit tab, and the ways in which a .cu file comes to it.
#include <QLabel>
#include <QStackedWidget>

#include "ui/setup/gpu_menu.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/views/edit/edit_page.hpp"
#include "ui/views/step/step_page.hpp"
#include "ui/widgets/notice_bar.hpp"

namespace wf {

void MainWindow::add_editing() {
  edit_ = new EditPage({.selection = selection_,
                        .runs = runs_,
                        .measurer = measurer_,
                        .draft_folder = draft_folder(),
                        .device = [this] { return gpus_->device(); },
                        .measure = [this](Plan plan) { measure(std::move(plan)); },
                        .step =
                            [this](const KernelFile& file, const TraceRequest& input) {
                              step_->show_file(file, input);
                              show_page(step_);
                              step_->setFocus();
                            }});
  add_page(edit_, "Edit");
  connect(edit_, &EditPage::problem, notices_, &NoticeBar::alarm);
  connect(edit_, &EditPage::told, this, [this](const QString& text) {
    status_->setText(text);
    update_commands();
  });
  connect(pages_, &QStackedWidget::currentChanged, this, &MainWindow::update_commands);
  connect(&runs_, &RunStore::source_offered, this, [this](const QString& path) {
    edit_->open(path);
    show_page(edit_);
  });
}

}  // namespace wf
