#include "ui/views/lesson/lesson_pane.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QTabWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <utility>

#include "engine/plot/style.hpp"
#include "ui/source/source_view.hpp"
#include "ui/source/syntax.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/glossary.hpp"

namespace wf {
namespace {

constexpr size_t telling_counts = 4;
constexpr size_t diff_context = 2;

QFont scaled_font(double scale, bool bold = false) {
  QFont font = QApplication::font();
  font.setPixelSize(qRound(QFontInfo(font).pixelSize() * scale));
  font.setBold(bold);
  return font;
}

QTextBrowser* new_browser(const char* name, const QString& title) {
  auto* browser = new QTextBrowser;
  browser->setObjectName(name);
  browser->setAccessibleName(title);
  browser->setFrameShape(QFrame::NoFrame);
  browser->setWordWrapMode(QTextOption::WordWrap);  // never within a number
  browser->document()->setDocumentMargin(8);
  return browser;
}

/// Nothing in it comes from a user or a file.
QString counts_table(const std::vector<CountChange>& changes) {
  const Theme& theme = current_theme();
  QString html = R"(<table width="100%" cellspacing="0" cellpadding="0">)";
  for (const CountChange& change : changes) {
    const uint64_t before = change.before.value_or(change.after);
    html += QString(R"(<tr><td>%1</td>)").arg(shown(change.label));
    if (change.before) {
      html += QString(R"(<td align="right" style="white-space:pre; color:%1">%2&nbsp;→&nbsp;</td>)")
                  .arg(theme.muted.name())
                  .arg(before);
    }
    html += QString(R"(<td align="%3" style="white-space:pre; font-weight:%1">%2</td></tr>)")
                .arg(before == change.after ? "normal" : "bold")
                .arg(change.after)
                .arg(change.before ? "left" : "right");
  }
  return html + "</table>";
}

/// Qt's Markdown has large headings and code in a size of its own, which suit no narrow pane.
void restyle(QTextDocument& document, double scale) {
  const int pixels = scaled_font(scale).pixelSize();
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    const bool heading = block.blockFormat().headingLevel() > 0;
    QTextCursor cursor(block);
    QTextBlockFormat spacing;
    spacing.setTopMargin(heading && block != document.begin() ? 8 * scale : 0);
    spacing.setBottomMargin((heading ? 1 : 4) * scale);
    cursor.mergeBlockFormat(spacing);
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
      const bool code = range.format.fontFixedPitch() || !range.format.fontFamilies().isNull();
      QTextCharFormat format;
      format.setFont(code ? code_font(pixels) : scaled_font(scale, heading));
      format.setFontItalic(range.format.fontItalic());
      format.setForeground(heading ? current_theme().accent : current_theme().ink);
      cursor.setPosition(block.position() + range.start);
      cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
      cursor.setCharFormat(format);
    }
  }
}

}  // namespace

LessonPane::LessonPane(Session& session)
    : selection_(session.selection),
      text_(new_browser("lesson-text", "Lesson")),
      tabs_(new QTabWidget),
      diff_(new SourceView),
      source_(new SourceView),
      all_counts_(new_browser("lesson-all-counts", "All counts")),
      tracer_([this](const QString& problem) { show_no_counts("No counts: " + problem); }),
      fact_finder_(
          [this](const QString& problem) { show_run_facts({.headline = problem.toStdString()}); }) {
  setMinimumWidth(260);
  diff_->setObjectName("lesson-diff");
  source_->setObjectName("lesson-source");
  tabs_->setObjectName("lesson-tabs");
  tabs_->addTab(diff_, "Changes");
  tabs_->addTab(source_, "Source");
  tabs_->addTab(all_counts_, "All counts");

  QSplitter* rows = split(Qt::Vertical, {stack({text_, make_facts()}, text_), tabs_}, {6700, 3300});
  rows->setChildrenCollapsible(true);
  stack({make_heading(), rows}, rows, this);

  connect(&session, &Session::stepped_to, this, &LessonPane::light);
  connect(&session, &Session::stepping_ended, this, &LessonPane::stop_stepping);
  connect(&selection_, &Selection::selected, this, &LessonPane::follow_selection);
  connect(&selection_, &Selection::run_changed, this, &LessonPane::follow_selection);
  follow_selection();
  set_scale(1);
}

QWidget* LessonPane::make_heading() {
  auto* heading = new QWidget;
  auto* row = new QHBoxLayout(heading);
  row->setContentsMargins(4, 2, 4, 2);
  row->setSpacing(0);
  const auto add_arrow = [&](const char* name, const QString& text, const QKeySequence& key,
                             int direction) {
    auto* action = new QAction(themed_icon(direction < 0 ? "line-back" : "line-on"), text, this);
    action->setShortcut(key);
    action->setIconVisibleInMenu(false);
    connect(action, &QAction::triggered, this, [this, direction] {
      selection_.select_kernel(std::string(neighbour_of(kernel_, direction)->id));
    });
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setDefaultAction(action);
    button->setFocusPolicy(Qt::TabFocus);
    row->addWidget(button);
    return action;
  };
  previous_ = add_arrow("previous-lesson", "&Previous lesson", Qt::ALT | Qt::Key_Left, -1);
  title_ = plain_label();
  title_->setObjectName("lesson-title");
  title_->setAlignment(Qt::AlignCenter);
  row->addWidget(title_, 1);
  next_ = add_arrow("next-lesson", "&Next lesson", Qt::ALT | Qt::Key_Right, 1);
  addActions({previous_, next_});
  return heading;
}

QWidget* LessonPane::make_facts() {
  auto* facts = new QWidget;
  auto* column = new QVBoxLayout(facts);
  column->setContentsMargins(8, 5, 8, 5);
  column->setSpacing(1);
  const auto add_label = [&](const char* name, const char* role) {
    QLabel* label = plain_label();
    label->setObjectName(name);
    label->setProperty("role", role);
    column->addWidget(label);
    return label;
  };
  speedup_ = add_label("lesson-speedup", "");
  usage_ = add_label("lesson-usage", "");
  basis_ = add_label("lesson-basis", "hint");
  column->addSpacing(4);
  counts_ = add_label("lesson-counts", "");
  counts_->setTextFormat(Qt::RichText);
  counts_basis_ = add_label("lesson-counts-basis", "hint");
  return facts;
}

void LessonPane::light(const std::string& kernel, int line) {
  if (!std::exchange(beside_step_, true)) {
    follow_selection();
  }
  line = kernel == kernel_ ? line : 0;
  // A diff may fold the line away. The user can still go back to it.
  if (line != 0 && !std::exchange(stepping_, true)) {
    tabs_->setCurrentWidget(source_);
  }
  source_->light(line);
  diff_->light(line);
}

void LessonPane::stop_stepping() {
  source_->light(0);
  diff_->light(0);
  beside_step_ = false;
  if (std::exchange(stepping_, false) && tabs_->isTabEnabled(0) &&
      tabs_->currentWidget() == source_) {
    tabs_->setCurrentWidget(diff_);
  }
  follow_selection();
}

void LessonPane::set_scale(double scale) {
  scale_ = scale;
  scale_type(*title_, scale * 1.15, true);
  scale_type(*speedup_, scale, true);
  for (QWidget* widget : std::initializer_list<QWidget*>{usage_, counts_, all_counts_}) {
    scale_type(*widget, scale);
  }
  // The small print may stay smaller on a projector.
  for (QLabel* label : {basis_, counts_basis_}) {
    scale_type(*label, 0.45 + 0.4 * scale);
  }
  diff_->set_scale(scale);
  source_->set_scale(scale);
  show_text();
}

void LessonPane::showEvent(QShowEvent* /*event*/) {
  count();
}

void LessonPane::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange && !kernel_.empty()) {
    show_text();
    show_counts();
  }
}

void LessonPane::follow_selection() {
  const std::string wanted = beside_step_ || !selection_.kernel().empty()
                                 ? kernel_in_view(selection_)
                                 : first_lesson(*selection_.run());
  const UserKernel* found = find_user_kernel(selection_.run()->user_kernels, wanted);
  const UserKernel user = found != nullptr ? *found : UserKernel();
  if (const bool other_source = std::exchange(user_, user) != user;
      std::exchange(kernel_, wanted) != wanted || other_source) {
    title_->setText(shown(kernel_name(kernel_)));
    for (const auto& [action, direction] : {std::pair{previous_, -1}, {next_, 1}}) {
      const KernelInfo* other = neighbour_of(kernel_, direction);
      action->setEnabled(other != nullptr);
      action->setToolTip(other == nullptr
                             ? "There is no further lesson"
                             : shown(kernel_name(other->id)) + " (" +
                                   action->shortcut().toString(QKeySequence::NativeText) + ")");
    }
    show_text();
    show_source();
    count();
  }
  find_run_facts();
}

void LessonPane::show_text() {
  if (!user_.id.empty()) {
    text_->setPlainText(
        (user_.warning.empty() ? "" : "Warning: " + shown(user_.warning) + ".\n\n") +
        shown(user_.launched));
    restyle(*text_->document(), scale_);
    return;
  }
  const auto text =
      lesson_text(kernel_).value_or("This kernel is not built in, so it has no lesson.");
  text_->setMarkdown(QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())));
  restyle(*text_->document(), scale_);
  mark_terms(*text_->document());
}

void LessonPane::show_source() {
  const KernelInfo* kernel = find_kernel(kernel_);
  const KernelInfo* base = kernel != nullptr ? find_kernel(kernel->builds_on) : nullptr;
  const bool had_base = tabs_->isTabEnabled(0);
  source_->show_lines(plain_lines(kernel != nullptr ? kernel->source() : user_.source));
  diff_->show_lines(base != nullptr
                        ? fold_unchanged(diff_lines(base->source(), kernel->source()), diff_context)
                        : std::vector<SourceLine>());
  tabs_->setTabEnabled(0, base != nullptr);
  tabs_->setTabText(
      0, base != nullptr && base->step > 0 ? QString("Since step %1").arg(base->step) : "Changes");
  tabs_->setTabToolTip(0, base != nullptr ? "What changed since " + shown(kernel_name(base->id))
                                          : "This kernel builds on no other");
  if (!had_base && base != nullptr && !stepping_) {
    tabs_->setCurrentWidget(diff_);
  }
}

void LessonPane::find_run_facts() {
  fact_finder_.run_latest([this, kernel = find_kernel(kernel_), run = selection_.run(),
                           picked = selection_.measurement()] {
    return
        [this, kernel, facts = kernel != nullptr ? run_facts(*run, *kernel, picked) : RunFacts{}] {
          // Another lesson may be open by now, and its own figures on their way.
          if (kernel == find_kernel(kernel_)) {
            show_run_facts(facts);
          }
        };
  });
}

void LessonPane::show_run_facts(const RunFacts& facts) {
  for (const auto& [label, text] :
       {std::pair{speedup_, facts.headline}, {usage_, facts.usage}, {basis_, facts.basis}}) {
    label->setText(shown(text).left(200));
    label->setVisible(!text.empty());
  }
}

void LessonPane::count() {
  tracer_.cancel();
  const KernelInfo* kernel = find_kernel(kernel_);
  if (kernel == nullptr || counted_.contains(kernel_) || !isVisible()) {
    show_no_counts("");
    show_counts();
    return;
  }
  show_no_counts("Counting in the simulator…");
  tracer_.start([this, kernel](const StopFlag& stop) {
    TraceRequest request = counted_case(*kernel);
    Counted found{run_trace(request, stop)};
    if (found.trace.unsupported.empty() && !kernel->builds_on.empty()) {
      request.kernel = kernel->builds_on;
      if (Trace base = run_trace(request, stop); base.unsupported.empty()) {
        found.base = std::move(base);
      }
    }
    return [this, kernel, found] {
      counted_[std::string(kernel->id)] = found;
      show_counts();
    };
  });
}

void LessonPane::show_counts() {
  const auto found = counted_.find(kernel_);
  if (found == counted_.end()) {
    return;
  }
  const Trace& trace = found->second.trace;
  const Trace* base = found->second.base ? &*found->second.base : nullptr;
  if (!trace.unsupported.empty()) {
    show_no_counts("This kernel cannot be simulated: " + shown(trace.unsupported) + ".");
    return;
  }
  const QString basis =
      QString("Simulated on %1, block %2%3")
          .arg(shown(describe_elements(trace)))
          .arg(counted_case(kernel_named(kernel_)).block)
          .arg(base != nullptr ? ", against " + shown(brief_name(base->kernel)) : QString());
  counts_basis_->setText(basis);
  counts_->setText(counts_table(telling_changes(trace, base, telling_counts)));
  counts_->show();
  all_counts_->setHtml(basis.toHtmlEscaped() + counts_table(count_changes(trace, base)));
  mark_terms(*all_counts_->document());
}

void LessonPane::show_no_counts(const QString& reason) {
  counts_->hide();
  counts_basis_->setText(reason);
  all_counts_->setPlainText(reason);
}

}  // namespace wf
