#include "ui/widgets/strings.hpp"

#include <QLabel>

#include "engine/text/text.hpp"

namespace wf {

QString shown(std::string_view text) {
  QString result = QString::fromStdString(printable(text));
  for (QChar& c : result) {
    // Line breaks and the marks that reorder what follows them; and two that XML forbids.
    const char16_t code = c.unicode();
    if ((code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
        code >= 0xfffe) {
      c = u'?';
    }
  }
  return result;
}

QString plain_tip(const QString& text) {
  return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QLabel* plain_label(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setText(text);
  return label;
}

}  // namespace wf
