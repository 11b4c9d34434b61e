// The Edit view's widgets, and its ways to a source text.
#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QShortcut>
#include <QTabWidget>
#include <QUuid>

#include "engine/system/resources.hpp"
#include "engine/text/errors.hpp"
#include "ui/charts/chart_page.hpp"
#include "ui/charts/painters.hpp"
#include "ui/views/edit/attempt_table.hpp"
#include "ui/views/edit/code_editor.hpp"
#include "ui/views/edit/edit_page.hpp"
#include "ui/views/edit/estimate_pane.hpp"
#include "ui/views/edit/sass_pane.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {
namespace {

constexpr auto templates = std::to_array<std::pair<const char*, const char*>>(
    {{"A plain tree in shared memory", "kernels/templates/shared_tree.cu"},
     {"A grid-stride loop with an atomic result", "kernels/templates/grid_stride_atomic.cu"},
     {"A Triton kernel, in Python", "kernels/python/triton_kernel.py"}});

QToolBar* new_bar() {
  auto* bar = new QToolBar;
  bar->setIconSize({14, 14});
  bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  return bar;
}

}  // namespace

EditPage::EditPage(Session& session)
    : session_(session),
      editor_(new CodeEditor),
      document_(std::make_unique<KernelDocument>(*editor_, draft_folder())) {
  QSplitter* columns =
      split(Qt::Horizontal, {make_editing_column(), make_result_column()}, {660, 620});
  stack({make_file_bar(), make_launch_bar(), columns}, columns, this);
  setFocusProxy(editor_);
  connect_parts();
  start_from("mine.cu", find_resource(templates[0].second).value(), nullptr);
  editor_->document()->clearUndoRedoStacks();
  forget_findings();
}

QWidget* EditPage::make_file_bar() {
  QToolBar* bar = new_bar();
  auto* starts = new QMenu("S&tart from…", this);
  starts->setObjectName("starts");
  for (const auto& [title, path] : templates) {
    starts->addAction(title, this, [this, file = path] {
      start_from(is_python(file) ? "mine.py" : "mine.cu", find_resource(file).value(), nullptr);
    });
  }
  std::map<Family, QMenu*> menus = {{Family::ladder, starts->addMenu("A step of the ladder")},
                                    {Family::beyond, starts->addMenu("A lesson beyond the ladder")},
                                    {Family::histogram, starts->addMenu("A histogram")}};
  for (const KernelInfo& lesson : catalogue()) {
    if (lesson.provider == Provider::lesson && menus.contains(lesson.family)) {
      menus.at(lesson.family)->addAction(shown(kernel_name(lesson.id)), this, [this, &lesson] {
        start_from("my_" + shown(lesson.source_path()).section('/', -1).toStdString(),
                   lesson.source(), &lesson);
      });
    }
  }
  QToolButton* start = add_button(*bar, "edit-start", starts->menuAction());
  starts->menuAction()->setToolTip("Start from a template or a lesson's kernel");
  start->setPopupMode(QToolButton::InstantPopup);
  start->setShortcut(Qt::ALT | Qt::Key_T);

  const auto add = [&](const char* name, const char* icon, const QString& text, const QString& tip,
                       const std::function<void()>& work) {
    auto* action = new QAction(themed_icon(icon), text, this);
    connect(action, &QAction::triggered, this, work);
    action->setToolTip(tip);
    add_button(*bar, name, action);
  };
  add("edit-open", "open", "Open file",
      "Open a .cu or .py file. It is reloaded whenever another editor saves it",
      [this] { ask_for_file(false); });
  add("edit-save", "save", "Save as",
      "Save under a new name. Ctrl+S in the editor saves to the current file",
      [this] { ask_for_file(true); });
  bar->addSeparator();
  settings_.add_input_fields(*bar);
  return bar;
}

QWidget* EditPage::make_launch_bar() {
  QToolBar* bar = new_bar();
  settings_.add_launch_fields(*bar);
  return bar;
}

QWidget* EditPage::make_editor_bar() {
  QToolBar* bar = new_bar();
  name_ = plain_label();
  name_->setObjectName("edit-name");
  name_->setProperty("role", "heading");
  name_->setWordWrap(false);
  name_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  name_->setMinimumWidth(100);
  bar->addWidget(name_);
  on_save_ = new QCheckBox("Run on save");
  on_save_->setObjectName("edit-on-save");
  on_save_->setToolTip("Run the kernel whenever it is saved, here or in another editor");
  on_save_->setChecked(true);
  bar->addWidget(on_save_);
  auto* trace = new QAction(themed_icon("line-on"), "Trace", this);
  trace->setToolTip("Open it in the Trace tab, at the selected or the worst fault (F7)");
  trace->setShortcut(Qt::Key_F7);
  connect(trace, &QAction::triggered, this, [this] { begin(Goal::step); });
  add_button(*bar, "edit-step", trace);
  force_ = new QAction(themed_icon("fault", current_theme().danger), "Launch anyway", this);
  add_button(*bar, "edit-force", force_);
  force_->setToolTip(
      "It may give a wrong result, or hold the GPU for 10 s until the engine is ended");
  connect(force_, &QAction::triggered, this, [this] { begin(Goal::force); });
  return bar;
}

QWidget* EditPage::make_editing_column() {
  editor_->setObjectName("editor");
  editor_->setAccessibleName("Kernel source");
  findings_ = new QListWidget;
  findings_->setObjectName("edit-findings");
  findings_->setAccessibleName("Messages");
  findings_->setFrameShape(QFrame::NoFrame);
  findings_->setWordWrap(true);
  findings_->setSpacing(2);
  findings_->setIconSize({14, 14});
  findings_->setResizeMode(QListView::Adjust);
  findings_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  findings_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  // Tab indents, so this is the way out of the editor.
  new QShortcut(Qt::Key_F6, this, [this] {
    (editor_->hasFocus() ? static_cast<QWidget*>(findings_) : editor_)->setFocus();
  });
  new QShortcut(Qt::CTRL | Qt::Key_Return, this, [this] { run(); });
  return split(Qt::Vertical, {stack({make_editor_bar(), editor_}, editor_), findings_}, {400, 125});
}

QWidget* EditPage::make_result_column() {
  chart_ = new ChartPage(session_.selection, View::curves);
  ptx_ = new CodeEditor;
  ptx_->setObjectName("ptx");
  ptx_->setAccessibleName("PTX");
  ptx_->setReadOnly(true);
  ptx_->setUndoRedoEnabled(false);
  ptx_->set_scale(1);
  ptx_->setPlaceholderText("The PTX appears here once the kernel compiles.");
  results_ = new QTabWidget;
  results_->setObjectName("edit-results");
  results_->addTab(chart_, "Speed");
  results_->addTab(ptx_, "PTX");
  results_->addTab(sass_ = new SassPane, "SASS");
  results_->addTab(estimate_ = new EstimatePane, "Estimate");
  results_->setCurrentWidget(ptx_);
  connect(results_, &QTabWidget::tabBarClicked, this, [this] { results_chosen_ = true; });
  attempts_ = new AttemptTable(session_.selection,
                               [this](const UserKernel& kernel, const std::optional<Case>& point) {
                                 load_attempt(kernel, point);
                               });
  return split(Qt::Vertical, {results_, attempts_}, {430, 95});
}

void EditPage::connect_parts() {
  connect(document_.get(), &KernelDocument::state_changed, this, [this] {
    const QString name =
        shown(document_->name().toStdString()) + (document_->modified() ? " *" : "");
    name_->setText(name_->fontMetrics().elidedText(name, Qt::ElideMiddle, name_->width() - 16));
    name_->setToolTip(plain_tip(document_->path().isEmpty()
                                    ? "Not saved to a file"
                                    : shown(document_->path().toStdString())));
  });
  connect(document_.get(), &KernelDocument::problem, &session_, &Session::problem);
  connect(document_.get(), &KernelDocument::replaced_unsaved, this, [this] {
    emit session_.problem(
        "unsaved changes to the kernel were replaced; Ctrl+Z in the editor brings them back");
  });
  connect(document_.get(), &KernelDocument::saved, this, [this] {
    follow_language();
    if (on_save_->isChecked()) {
      run();
    }
  });
  connect(editor_, &CodeEditor::save_asked, this,
          [this] { document_->path().isEmpty() ? ask_for_file(true) : save(document_->path()); });
  connect(editor_, &QPlainTextEdit::cursorPositionChanged, this, [this] {
    const bool current =
        editor_->blockCount() == std::ranges::count(tried_.kernel.source, '\n') + 1;
    const auto rows = listing_.rows.find(current ? editor_->line() : 0);
    ptx_->light(rows != listing_.rows.end() ? rows->second : std::vector<int>());
    sass_->light(current ? editor_->line() : 0);
  });
  connect(findings_, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row >= 0 && row < std::ssize(found_.findings)) {
      editor_->go_to_line(static_cast<int>(found_.findings[row].line));
    }
  });
  connect(findings_, &QListWidget::activated, this, [this](const QModelIndex& index) {
    const bool steps =
        index.row() < std::ssize(found_.findings) && found_.findings[index.row()].n != 0;
    steps ? step_through(&found_.findings[index.row()]) : editor_->setFocus();
  });
  connect(&session_.measurer, &Measurer::engine_known, this, &EditPage::go_on,
          Qt::QueuedConnection);
  connect(&session_.measurer, &Measurer::finished, this, &EditPage::end_measuring);
  connect(&session_.runs, &RunStore::source_offered, this, [this](const QString& path) {
    untouched_ = false;
    emit session_.raise_asked(this);
    open(path);
  });
}

void EditPage::start_from(const std::string& name, std::string_view source,
                          const KernelInfo* lesson) {
  document_->start({.file_name = name, .source = std::string(source)});
  edited_ = QUuid::createUuid().toString().toStdString();
  settings_.show({}, {});
  settings_.suit(lesson);
  forget_findings();
  editor_->setFocus();
}

void EditPage::load_attempt(const UserKernel& kernel, const std::optional<Case>& point) {
  // An attempt at another file, even one of the same name, must not be saved over this one.
  const std::string& document = session_.runs.at(session_.runs.current_row()).document;
  if (std::exchange(edited_, document) == document) {
    document_->go_back_to(kernel);
  } else {
    document_->start(kernel);
  }
  settings_.show(kernel, point);
  forget_findings();
}

void EditPage::open(const QString& path) {
  try {
    untouched_ = false;
    document_->open(path);
    edited_ = document_->path().toStdString();
    if (document_->restore_draft(document_->path())) {
      emit session_.problem("unsaved changes to this file were recovered; Ctrl+Z undoes them");
    }
    settings_.show({}, {});
    forget_findings();
  } catch (const InputError& error) {
    emit session_.problem(shown(error.what()));
  }
}

void EditPage::save(const QString& path) {
  try {
    document_->save(path);
  } catch (const InputError& error) {
    emit session_.problem(shown(error.what()));
  }
}

void EditPage::ask_for_file(bool saving) {
  auto* dialog = new QFileDialog(this, saving ? "Save the kernel" : "Open a kernel", {},
                                 "CUDA and Python (*.cu *.cuh *.py);;All files (*)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(saving ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
  dialog->setFileMode(saving ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
  dialog->setDefaultSuffix(!saving ? "" : library_ ? "py" : "cu");
  dialog->selectFile(document_->path().isEmpty() && saving ? document_->name().section('/', -1)
                                                           : document_->path());
  connect(dialog, &QFileDialog::fileSelected, this, saving ? &EditPage::save : &EditPage::open);
  dialog->open();
}

void EditPage::showEvent(QShowEvent* /*event*/) {
  // Not before it is seen, or a file that is opened meanwhile would take its place unnoticed.
  if (std::exchange(untouched_, false) && document_->restore_draft()) {
    editor_->document()->clearUndoRedoStacks();
    forget_findings();
  }
  if (!session_.selection.run()->user_kernels.empty() && listing_.text.empty()) {
    results_->setCurrentWidget(chart_);
  }
}

std::optional<Figure> EditPage::figure() const {
  if (chart_->isVisible()) {
    return chart_->figure();
  }
  if (estimate_->isVisible()) {
    return estimate_->figure();
  }
  // Behind the PTX, the chart does not follow the run.
  const Overlay overlay = session_.selection.overlay();
  auto chart = std::make_shared<const Chart>(
      describe_chart(overlay.runs, {.run_names = overlay.names}).chart);
  return chart->plots.empty() ? std::nullopt : std::optional(chart_figure(std::move(chart)));
}

void EditPage::set_scale(double scale) {
  editor_->set_scale(scale);
  ptx_->set_scale(scale);
  sass_->set_scale(scale);
  estimate_->set_scale(scale);
  chart_->set_scale(scale);
}

bool EditPage::idle() const {
  return !busy_ && !waiting_ && chart_->idle() && sass_->idle() && estimate_->idle();
}

}  // namespace wf
