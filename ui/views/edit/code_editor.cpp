#include "ui/views/edit/code_editor.hpp"

#include <QApplication>
#include <QMimeData>
#include <QPainter>
#include <QScrollBar>
#include <QSyntaxHighlighter>
#include <QTextBlock>
#include <QToolTip>
#include <algorithm>

#include "ui/source/syntax.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr int usual_font = 13;

class Highlighter : public QSyntaxHighlighter {
 public:
  Highlighter(QTextDocument* text, const Language& language)
      : QSyntaxHighlighter(text), language_(language) {}

 protected:
  /// A line's state is 1 if it ends inside a comment.
  void highlightBlock(const QString& line) override {
    const auto colour = [&](qsizetype start, qsizetype length, SpanKind kind) {
      setFormat(static_cast<int>(start), static_cast<int>(length),
                code_colour(kind, current_theme()));
    };
    qsizetype code = 0;
    if (previousBlockState() == 1) {
      code = line.contains("*/") ? line.indexOf("*/") + 2 : line.size();
      colour(0, code, SpanKind::comment);
    }
    setCurrentBlockState(previousBlockState() == 1 && !line.contains("*/") ? 1 : 0);
    for (const CodeSpan& span : code_spans(line.mid(code), language_)) {
      const qsizetype start = code + span.start;
      colour(start, span.length, span.kind);
      if (const qsizetype open = line.mid(start, span.length).indexOf("/*");
          span.kind == SpanKind::plain && open >= 0 && language_ == Language::cuda) {
        colour(start + open, line.size(), SpanKind::comment);
        setCurrentBlockState(1);
        break;
      }
    }
  }

 private:
  const Language& language_;
};

qsizetype indent_of(const QString& line) {
  return std::ranges::find_if(line, [](QChar c) { return !c.isSpace(); }) - line.begin();
}

}  // namespace

QColor severity_colour(Severity severity) {
  const Theme& theme = current_theme();
  if (severity == Severity::warning) {
    return theme({0x9a5b00, 0xf5b83d});
  }
  return severity == Severity::error ? theme.danger : theme.muted;
}

CodeEditor::CodeEditor()
    : gutter_(new QWidget(this)), highlighter_(new Highlighter(document(), language_)) {
  setFrameShape(QFrame::NoFrame);
  setLineWrapMode(NoWrap);
  gutter_->installEventFilter(this);
  connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
  connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::fit_gutter);
  set_scale(1);
}

void CodeEditor::replace_source(const std::string& source) {
  const QString text = QString::fromStdString(source);
  const int kept_line = line();
  const int kept_scroll = verticalScrollBar()->value();
  marks_.clear();
  QTextCursor all(document());
  all.beginEditBlock();
  all.select(QTextCursor::Document);
  all.insertText(text);
  all.endEditBlock();
  go_to_line(std::min(kept_line, blockCount()));
  verticalScrollBar()->setValue(kept_scroll);
  tint_lines();
}

void CodeEditor::set_language(Language language) {
  language_ = language;
  highlighter_->rehighlight();
}

void CodeEditor::show_findings(std::span<const Finding> findings) {
  marks_.clear();
  for (const Finding& finding : findings) {
    if (finding.line > 0 && finding.line <= static_cast<uint64_t>(blockCount())) {
      const QTextBlock block = document()->findBlockByNumber(static_cast<int>(finding.line) - 1);
      marks_.push_back({QTextCursor(block), finding.severity, shown(finding.text)});
    }
  }
  std::ranges::stable_sort(marks_, std::greater(),
                           [](const Mark& mark) { return rank_of(mark.severity); });
  tint_lines();
}

const CodeEditor::Mark* CodeEditor::mark_of(const QTextBlock& block) const {
  const auto found =
      std::ranges::find_if(marks_, [&](const Mark& mark) { return mark.place.block() == block; });
  return found == marks_.end() ? nullptr : &*found;
}

QString CodeEditor::message_at(int line) const {
  const Mark* mark = mark_of(document()->findBlockByNumber(line - 1));
  return mark != nullptr ? mark->text : QString();
}

void CodeEditor::go_to_line(int line) {
  if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid()) {
    setTextCursor(QTextCursor(block));
  }
}

void CodeEditor::light(const std::vector<int>& lines) {
  lit_ = lines;
  tint_lines();
  if (!lines.empty()) {
    verticalScrollBar()->setValue(lines.front() - 4);
  }
}

void CodeEditor::tint_lines() {
  QList<QTextEdit::ExtraSelection> tints;
  const auto tint = [&](const QTextCursor& place, const QColor& colour) {
    QTextEdit::ExtraSelection selection{place, {}};
    selection.format.setBackground(colour);
    selection.format.setProperty(QTextFormat::FullWidthSelection, true);
    tints.prepend(selection);
  };
  for (const Mark& mark : marks_) {
    tint(mark.place, blend(current_theme().paper, severity_colour(mark.severity), 0.14));
  }
  for (const int line : lit_) {
    tint(QTextCursor(document()->findBlockByNumber(line - 1)), lit_line_colour(current_theme()));
  }
  setExtraSelections(tints);
  gutter_->update();
}

void CodeEditor::set_scale(double scale) {
  setFont(code_font(qRound((isReadOnly() ? usual_font - 1 : usual_font) * scale)));
  setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
  fit_gutter();
}

void CodeEditor::fit_gutter() {
  const qsizetype digits = std::max<qsizetype>(QString::number(blockCount()).size(), 2);
  const int width = isReadOnly() ? 0 : fontMetrics().horizontalAdvance(QString(digits + 2, '0'));
  setViewportMargins(width, 0, 0, 0);
  gutter_->setGeometry(0, 0, width, height());
}

template <class Paint>
void CodeEditor::for_visible_lines(Paint paint) const {
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const QRectF box = blockBoundingGeometry(block).translated(contentOffset());
    if (box.top() > height()) {
      break;
    }
    paint(block, QRectF(box.left(), box.top(), box.width(), fontMetrics().height()));
  }
}

void CodeEditor::paint_gutter() {
  QPainter painter(gutter_);
  painter.fillRect(gutter_->rect(), current_theme().panel);
  const int sign = fontMetrics().horizontalAdvance('0');
  for_visible_lines([&](const QTextBlock& block, const QRectF& box) {
    const Mark* mark = mark_of(block);
    const QRectF row(0, box.top(), gutter_->width(), box.height());
    painter.setPen(mark != nullptr ? severity_colour(mark->severity) : current_theme().muted);
    painter.drawText(row.adjusted(0, 0, -sign, 0), Qt::AlignRight,
                     QString::number(block.blockNumber() + 1));
    painter.drawText(row, Qt::AlignRight, mark != nullptr ? "!" : "");
  });
}

void CodeEditor::paintEvent(QPaintEvent* event) {
  QPlainTextEdit::paintEvent(event);
  QPainter painter(viewport());
  QFont small = QApplication::font();
  small.setPixelSize(font().pixelSize() - 1);
  painter.setFont(small);
  for_visible_lines([&](const QTextBlock& block, const QRectF& box) {
    if (const Mark* mark = mark_of(block); mark != nullptr && block.layout()->lineCount() > 0) {
      QRectF room = box;
      room.setLeft(box.left() + block.layout()->lineAt(0).naturalTextRect().right() + 24);
      room.setRight(viewport()->width() - 4);
      painter.setPen(severity_colour(mark->severity));
      painter.drawText(room, Qt::AlignVCenter,
                       painter.fontMetrics().elidedText(mark->text, Qt::ElideRight,
                                                        static_cast<int>(room.width())));
    }
  });
}

void CodeEditor::indent(int steps) {
  QTextCursor cursor = textCursor();
  if (steps > 0 && !cursor.hasSelection()) {
    cursor.insertText(QString(indent_width(), ' '));
    return;
  }
  const int end = std::max(cursor.selectionEnd() - 1, cursor.selectionStart());
  const QTextBlock after = document()->findBlock(end).next();
  cursor.beginEditBlock();
  for (QTextBlock block = document()->findBlock(cursor.selectionStart()); block != after;
       block = block.next()) {
    QTextCursor start(block);
    const qsizetype removed =
        steps > 0 ? 0 : std::min<qsizetype>(indent_of(block.text()), indent_width());
    start.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor, static_cast<int>(removed));
    start.insertText(QString(steps > 0 ? indent_width() : 0, ' '));
  }
  cursor.endEditBlock();
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
  const bool plain = (event->modifiers() & Qt::ControlModifier) == 0 && !isReadOnly();
  if (event->matches(QKeySequence::Save) && !isReadOnly()) {
    emit save_asked();
  } else if (plain && (event->key() == Qt::Key_Tab || event->key() == Qt::Key_Backtab)) {
    indent(event->key() == Qt::Key_Tab ? 1 : -1);
  } else if (plain && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
    const QString before = textCursor().block().text().left(textCursor().positionInBlock());
    insertPlainText('\n' + before.left(indent_of(before)) +
                    QString(before.trimmed().endsWith(language_ == Language::python ? ':' : '{')
                                ? indent_width()
                                : 0,
                            ' '));
    ensureCursorVisible();
  } else {
    QPlainTextEdit::keyPressEvent(event);
  }
}

bool CodeEditor::event(QEvent* event) {
  // Here the key saves the kernel, not the run.
  if (event->type() == QEvent::ShortcutOverride && !isReadOnly() &&
      static_cast<QKeyEvent*>(event)->matches(QKeySequence::Save)) {
    event->accept();
    return true;
  }
  if (event->type() == QEvent::StyleChange) {
    const bool modified = document()->isModified();
    highlighter_->rehighlight();
    document()->setModified(modified);
    tint_lines();
  }
  return QPlainTextEdit::event(event);
}

bool CodeEditor::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return QPlainTextEdit::viewportEvent(event);
  }
  const auto* help = static_cast<QHelpEvent*>(event);
  const QString text = message_at(cursorForPosition(help->pos()).blockNumber() + 1);
  QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plain_tip(text), this);
  return true;
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched == gutter_ && event->type() == QEvent::Paint) {
    paint_gutter();
    return true;
  }
  return QPlainTextEdit::eventFilter(watched, event);
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  fit_gutter();
}

/// A dropped file is for the window to open, not for its name to be typed.
bool CodeEditor::canInsertFromMimeData(const QMimeData* offer) const {
  return !offer->hasUrls() && QPlainTextEdit::canInsertFromMimeData(offer);
}

}  // namespace wf
