#include "ui/base/strings.hpp"

#include <QLabel>

#include "engine/model/text.hpp"

namespace wf {

QString shown(std::string_view text) {
  QString result = QString::fromStdString(printable(text));
  // XML forbids these two, so they would spoil an SVG file.
  return result.replace(QChar(0xfffe), '?').replace(QChar(0xffff), '?');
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
