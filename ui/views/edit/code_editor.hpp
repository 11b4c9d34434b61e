#pragma once

#include <QPlainTextEdit>
#include <span>

#include "engine/trace/inspection.hpp"
#include "ui/source/syntax.hpp"

class QSyntaxHighlighter;

namespace wf {

/// Source with highlighting and line numbers, and messages that stay with their lines as it is
/// edited.
class CodeEditor : public QPlainTextEdit {
  Q_OBJECT

 public:
  CodeEditor();

  std::string source() const { return toPlainText().toStdString(); }
  /// As one step that can be undone, with the cursor left on its line.
  void replace_source(const std::string& source);
  void set_language(Language language);
  void show_findings(std::span<const Finding> findings);
  /// What is shown beside a line; empty if nothing is.
  QString message_at(int line) const;

  /// From 1.
  int line() const { return textCursor().blockNumber() + 1; }
  void go_to_line(int line);
  /// Tints these lines, and scrolls to the first.
  void light(const std::vector<int>& lines);
  void set_scale(double scale);

 signals:
  void save_asked();

 protected:
  bool event(QEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  bool canInsertFromMimeData(const QMimeData* offer) const override;

 private:
  struct Mark {
    QTextCursor place;
    Severity severity;
    QString text;
  };

  /// The gravest on that line, or null.
  const Mark* mark_of(const QTextBlock& block) const;
  void tint_lines();
  void fit_gutter();
  void paint_gutter();
  void indent(int steps);
  int indent_width() const { return language_ == Language::python ? 4 : 2; }
  template <class Paint>
  void for_visible_lines(Paint paint) const;

  Language language_ = Language::cuda;
  std::vector<Mark> marks_;
  std::vector<int> lit_;
  QWidget* gutter_;
  QSyntaxHighlighter* highlighter_;
};

QColor severity_colour(Severity severity);

}  // namespace wf
