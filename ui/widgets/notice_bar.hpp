#pragma once

#include <QFrame>
#include <QStringList>

class QLabel;

namespace wf {

/// Tells the user something without taking the keyboard. It stays until it is dismissed, and a new
/// message joins the last few rather than hiding them.
class NoticeBar : public QFrame {
 public:
  NoticeBar();

  void inform(const QString& text) { add(text, false); }
  void alarm(const QString& text) { add(text, true); }
  void dismiss();
  QString text() const { return messages_.join('\n'); }

 private:
  void add(const QString& text, bool alarming);

  QLabel* label_;
  QStringList messages_;
};

}  // namespace wf
