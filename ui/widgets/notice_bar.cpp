#include "ui/widgets/notice_bar.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QStyle>
#include <QToolButton>

#include "ui/widgets/strings.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {

NoticeBar::NoticeBar() : label_(plain_label()) {
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* button = new QToolButton;
  button->setIcon(themed_icon("close"));
  button->setAutoRaise(true);
  button->setToolTip("Dismiss (Esc)");
  button->setAccessibleName("Dismiss");
  connect(button, &QToolButton::clicked, this, &NoticeBar::dismiss);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(10, 2, 6, 2);
  layout->addWidget(label_, 1);
  layout->addWidget(button, 0, Qt::AlignTop);
  hide();
}

void NoticeBar::add(const QString& text, bool alarming) {
  constexpr int most_messages = 3;
  constexpr int most_letters = 600;
  if (alarming || messages_.empty()) {
    setProperty("role", alarming ? "alarm" : "notice");
    style()->unpolish(this);
    style()->polish(this);
  }
  const QString message = text.left(1).toUpper() + text.mid(1, most_letters);
  messages_.removeAll(message);
  messages_ << message;
  if (messages_.size() > most_messages) {
    messages_.removeFirst();
  }
  label_->setText(this->text());
  show();
}

void NoticeBar::dismiss() {
  messages_.clear();
  hide();
}

}  // namespace wf
