#include "ui/source/source_view.hpp"

#include <QAbstractTextDocumentLayout>
#include <QEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <algorithm>
#include <utility>

#include "engine/text/text.hpp"
#include "ui/charts/canvas.hpp"
#include "ui/source/syntax.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr int usual_font = 11;
constexpr Colour added_colour{0x1a8f4a, 0x3ddba8};

}  // namespace

SourceView::SourceView() : gutter_(new QWidget(this)) {
  setReadOnly(true);
  setUndoRedoEnabled(false);
  setFrameShape(QFrame::NoFrame);
  setTabChangesFocus(true);
  setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  setAccessibleName("Source");
  document()->setDocumentMargin(2);
  gutter_->installEventFilter(this);
  connect(verticalScrollBar(), &QScrollBar::valueChanged, gutter_, qOverload<>(&QWidget::update));
  set_scale(1);
}

void SourceView::show_lines(std::vector<SourceLine> lines) {
  lines_ = std::move(lines);
  faulty_.clear();
  lit_ = 0;
  write_lines();
}

void SourceView::mark_faults(std::span<const Fault> faults) {
  for (const Fault& fault : faults) {
    faulty_.insert({fault.line, fault.other_line});
  }
  faulty_.erase(0);
  repaint_lines();
}

void SourceView::light(int line) {
  if (std::exchange(lit_, line) != line) {
    repaint_lines();
  }
  const auto found = std::ranges::find(lines_, line, &SourceLine::number);
  if (line == 0 || found == lines_.end()) {
    return;
  }
  const QRectF box = box_of(*found);
  QScrollBar& bar = *verticalScrollBar();
  if (box.top() < bar.value() || box.bottom() > bar.value() + viewport()->height()) {
    bar.setValue(static_cast<int>(box.center().y()) - viewport()->height() / 2);
  }
}

void SourceView::set_scale(double scale) {
  font_ = code_font(qRound(usual_font * scale));
  setViewportMargins(qRound(text_width(font_, "000+") + 3), 0, 0, 0);
  write_lines();
}

void SourceView::write_lines() {
  clear();
  QTextCursor cursor(document());
  cursor.beginEditBlock();
  const Language language = std::ranges::any_of(lines_, is_python_line, &SourceLine::text)
                                ? Language::python
                                : Language::cuda;
  for (const SourceLine& line : lines_) {
    const QString text =
        shown(QByteArray::fromStdString(line.text).replace('\t', "  ").toStdString());
    // The rest of a wrapped line stands further in than its start.
    const auto spaces = std::min<qsizetype>(text.indexOf(text.trimmed()), 8);
    const double hang = text_width(font_, QString(spaces + 3, ' '));
    QTextBlockFormat block;
    block.setLeftMargin(hang);
    block.setTextIndent(-hang);
    if (&line != lines_.data()) {
      cursor.insertBlock();
    }
    cursor.setBlockFormat(block);
    QTextCharFormat format;
    format.setFont(font_);
    cursor.setBlockCharFormat(format);
    const bool gap = line.change == LineChange::gap;
    for (const CodeSpan& span : code_spans(text, language)) {
      format.setForeground(code_colour(gap ? SpanKind::comment : span.kind, current_theme()));
      format.setFontItalic(gap);
      cursor.insertText(text.mid(span.start, span.length), format);
    }
  }
  cursor.endEditBlock();
  moveCursor(QTextCursor::Start);
  scroll_to_change();
  repaint_lines();
}

/// A changed comment only repeats the lesson, so the first changed code comes to the top.
void SourceView::scroll_to_change() {
  const auto found = std::ranges::find_if(lines_, [](const SourceLine& line) {
    return (line.change == LineChange::added || line.change == LineChange::removed) &&
           !trim(line.text).starts_with("//");
  });
  if (found != lines_.end()) {
    verticalScrollBar()->setValue(static_cast<int>(box_of(*found).top()));
  }
}

QRectF SourceView::box_of(const SourceLine& line) const {
  return document()->documentLayout()->blockBoundingRect(
      document()->findBlockByNumber(static_cast<int>(&line - lines_.data())));
}

QBrush SourceView::background_of(const SourceLine& line) const {
  const Theme& theme = current_theme();
  if (lit_ != 0 && line.number == lit_) {
    return lit_line_colour(theme);
  }
  if (faulty_.contains(line.number)) {
    return faulty_line_colour(theme);
  }
  switch (line.change) {
    case LineChange::added:
      return blend(theme.paper, theme(added_colour), 0.16);
    case LineChange::removed:
      return blend(theme.paper, theme.danger, 0.13);
    case LineChange::gap:
      return theme.panel;
    default:
      return Qt::NoBrush;
  }
}

void SourceView::repaint_lines() {
  viewport()->update();
  gutter_->update();
}

template <class Paint>
void SourceView::for_visible_lines(Paint paint) const {
  for (const SourceLine& line : lines_) {
    const QRectF box = box_of(line).translated(0, -verticalScrollBar()->value());
    if (box.top() > height()) {
      break;
    }
    if (box.bottom() >= 0) {
      paint(line, QRectF(0, box.top(), width(), box.height()));
    }
  }
}

void SourceView::paintEvent(QPaintEvent* event) {
  {
    QPainter painter(viewport());
    for_visible_lines([&](const SourceLine& line, const QRectF& box) {
      painter.fillRect(box, background_of(line));
    });
  }
  QTextEdit::paintEvent(event);
}

void SourceView::paint_gutter() {
  QPainter painter(gutter_);
  const Theme& theme = current_theme();
  const Canvas canvas(painter, theme);
  painter.fillRect(gutter_->rect(), theme.paper);
  const double sign_width = text_width(font_, "+") + 2;
  for_visible_lines([&](const SourceLine& line, const QRectF& box) {
    painter.fillRect(box, background_of(line));
    const QRectF row(0, box.top(), gutter_->width(), QFontMetricsF(font_).height());
    if (line.number > 0) {
      canvas.text(row.adjusted(0, 0, -sign_width, 0), QString::number(line.number), font_,
                  theme.muted, Qt::AlignRight);
    }
    const QString sign = faulty_.contains(line.number)        ? "!"
                         : line.change == LineChange::added   ? "+"
                         : line.change == LineChange::removed ? "-"
                                                              : "";
    canvas.text(row, sign, font_, sign == "+" ? theme(added_colour) : theme.danger, Qt::AlignRight);
  });
}

void SourceView::changeEvent(QEvent* event) {
  QTextEdit::changeEvent(event);
  if (event->type() == QEvent::StyleChange) {
    write_lines();
  }
}

void SourceView::resizeEvent(QResizeEvent* event) {
  QTextEdit::resizeEvent(event);
  gutter_->setGeometry(0, 0, viewportMargins().left(), height());
  gutter_->update();
  scroll_to_change();
  light(lit_);
}

bool SourceView::eventFilter(QObject* watched, QEvent* event) {
  if (watched == gutter_ && event->type() == QEvent::Paint) {
    paint_gutter();
    return true;
  }
  return QTextEdit::eventFilter(watched, event);
}

}  // namespace wf
