#pragma once

#include <QTextEdit>
#include <set>
#include <span>

#include "engine/trace/trace.hpp"
#include "ui/source/diff.hpp"

namespace wf {

/// Highlighted source or a diff, to read. Long lines wrap, and what is copied is the code alone.
class SourceView : public QTextEdit {
 public:
  SourceView();

  void show_lines(std::vector<SourceLine> lines);
  void mark_faults(std::span<const Fault> faults);
  /// Lights a line and scrolls to it; 0 for none.
  void light(int line);
  int lit_line() const { return lit_; }
  void set_scale(double scale);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void write_lines();
  void repaint_lines();
  void scroll_to_change();
  QRectF box_of(const SourceLine& line) const;
  template <class Paint>
  void for_visible_lines(Paint paint) const;
  void paint_gutter();
  QBrush background_of(const SourceLine& line) const;

  std::vector<SourceLine> lines_;  // one for each block of the document
  std::set<int> faulty_;
  int lit_ = 0;
  QFont font_;
  QWidget* gutter_;
};

}  // namespace wf
