#include "ui/views/edit/sass_pane.hpp"

#include <QLabel>

#include "ui/session/kernel_copy.hpp"
#include "ui/views/edit/code_editor.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {

SassPane::SassPane() : message_(plain_label()), listing_(new CodeEditor) {
  auto* bar = new QToolBar;
  architecture_ = add_field<QComboBox>(*bar, "sass-arch", "Architecture",
                                       "For any other, put --arch in More", 4);
  architecture_->addItem("as checked", 0);
  for (const int number : {75, 80, 86, 89, 90, 100, 120}) {
    architecture_->addItem(QString("sm_%1").arg(number), number);
  }
  connect(architecture_, &QComboBox::activated, this, [this] { ask_again(); });
  message_->setObjectName("sass-message");
  message_->setMargin(6);
  message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  listing_->setObjectName("sass");
  listing_->setAccessibleName("SASS");
  listing_->setReadOnly(true);
  listing_->setUndoRedoEnabled(false);
  listing_->set_scale(1);
  stack({bar, message_, listing_}, listing_, this);
}

Tracer::Job SassPane::job_for(const Attempt& attempt) {
  show_text("Compiling…");
  UserKernel kernel = attempt.kernel;
  if (const uint64_t chosen = architecture_->currentData().toUInt(); chosen != 0) {
    kernel.architecture = chosen;
  }
  return [this, kernel, sweep = attempt.sweep](const StopFlag& stop) {
    return [this, output = run_on_kernel({"sass"}, kernel, sweep, stop)] {
      show_text(output.problem);
      show_listing(QString::fromStdString(output.printed));
    };
  };
}

void SassPane::show_text(const QString& text) {
  message_->setText(text.left(400));
  message_->setVisible(!text.isEmpty());
  show_listing({});
}

void SassPane::show_listing(const QString& listing) {
  rows_.clear();
  int row = 0;
  int line = 0;
  for (const QString& text : listing.split('\n')) {
    // "// 7: ..." quotes line 7, and any other comment ends its instructions.
    line = text.startsWith("//") ? text.section(':', 0, 0).mid(2).toInt() : line;
    rows_[text.isEmpty() ? 0 : line].push_back(++row);
  }
  rows_.erase(0);
  listing_->light({});
  listing_->setPlainText(listing);
  light(lit_);
}

void SassPane::light(int line) {
  lit_ = line;
  const auto rows = rows_.find(line);
  listing_->light(rows != rows_.end() ? rows->second : std::vector<int>());
}

void SassPane::set_scale(double scale) {
  listing_->set_scale(scale);
}

}  // namespace wf
