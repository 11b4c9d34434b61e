#include "ui/views/step/case_bar.hpp"

#include <QAbstractItemView>
#include <QFileDialog>
#include <QJsonArray>
#include <QKeyEvent>
#include <QLineEdit>
#include <QShortcut>
#include <QStandardItemModel>

#include "engine/core/axes.hpp"
#include "engine/session/launch_options.hpp"
#include "engine/session/lesson.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {
namespace {

/// People separate numbers by spaces as readily as by commas.
std::string typed_numbers(QString text) {
  return text.replace(',', ' ').simplified().replace(' ', ',').toStdString();
}

void allow(QComboBox& box, int row, const std::string& obstacle) {
  QStandardItem& item = *qobject_cast<QStandardItemModel*>(box.model())->item(row);
  item.setEnabled(obstacle.empty());
  item.setToolTip(obstacle.empty() ? "" : plain_tip(shown(obstacle)));
}

}  // namespace

CaseBar::CaseBar(Selection& selection) : selection_(selection) {
  setIconSize({14, 14});
  add_kernel_lists();
  add_input_controls();
  auto* open = new QAction(themed_icon("open"), "Open a kernel…", this);
  connect(open, &QAction::triggered, this, &CaseBar::ask_for_file);
  open->setToolTip("Trace a kernel from a .cu file");
  add_button(*this, "open-kernel", open);
  for (const auto& [key, list] :
       {std::pair{Qt::Key_K, first_}, {Qt::Key_C, second_}, {Qt::Key_O, op_}, {Qt::Key_T, type_}}) {
    new QShortcut(Qt::ALT | key, this, [box = list] { box->setFocus(Qt::ShortcutFocusReason); });
  }
  connect(&selection, &Selection::selected, this, [this] {
    // Only the choice of a kernel puts a file away, not a run that has lost the selected point.
    if (std::exchange(selected_, selection_.kernel()) != selection_.kernel() &&
        !selected_.empty()) {
      requested_.file = {};
    }
    change();
  });
  show_choices();
}

void CaseBar::add_kernel_lists() {
  first_ = add_field<QComboBox>(*this, "step-kernel", "", "The kernel to trace (Alt+K)");
  second_ = add_field<QComboBox>(*this, "step-beside", "",
                                 "A second kernel, shown beside it on the same input (Alt+C)");
  second_->addItem("Compare with…", "");
  for (QComboBox* box : {first_, second_}) {
    for (const KernelInfo& kernel : catalogue()) {
      box->addItem(shown(kernel_name(kernel.id)), shown(kernel.id));
    }
    box->setMaxVisibleItems(40);
    box->setIconSize({0, 0});
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(19);
    box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 40);
  }
  connect(first_, &QComboBox::activated, this, [this] {
    requested_.file = {};
    selection_.select_kernel(first_->currentData().toString().toStdString());
    change();
  });
  connect(second_, &QComboBox::activated, this, &CaseBar::change);
}

void CaseBar::add_input_controls() {
  op_ = add_field<QComboBox>(*this, "step-op", "", "Operation (Alt+O)");
  add_choices<Op>(*op_);
  op_->setMaxVisibleItems(40);
  type_ = add_field<QComboBox>(*this, "step-type", "", "Element type (Alt+T)");
  add_choices<Type>(*type_);
  type_->setMaxVisibleItems(40);
  block_ = add_field<QComboBox>(*this, "step-block", "&Block", "Threads per block");
  for (qulonglong threads = 4; threads <= 1024; threads *= 2) {
    block_->addItem(QString::number(threads), threads);
  }
  length_ = add_field<QLineEdit>(*this, "step-length", "&Length",
                                 "The number of elements, or rows and a width such as 4x16. Your "
                                 "numbers are repeated to fill it");
  length_->setFixedWidth(length_->fontMetrics().horizontalAdvance("0000000"));
  numbers_ = add_field<QLineEdit>(*this, "step-numbers", "&Input",
                                  "Your own numbers, separated by commas or spaces");
  numbers_->setPlaceholderText("3 1 4 1 5");
  numbers_->setMinimumWidth(60);
  numbers_->setMaxLength(100'000);  // the input that a kernel is wrong on may be long

  connect(length_, &QLineEdit::editingFinished, this, &CaseBar::changed);
  connect(numbers_, &QLineEdit::editingFinished, this, &CaseBar::changed);
  connect(op_, &QComboBox::activated, this, [this] {
    requested_.op = *choice_of<Op>(*op_);
    change();
  });
  connect(type_, &QComboBox::activated, this, [this] {
    requested_.type = choice_of<Type>(*type_);
    change();
  });
  connect(block_, &QComboBox::activated, this, [this] {
    requested_.block = block_->currentData().toULongLong();
    change();
  });
}

void CaseBar::ask_for_file() {
  auto* dialog = new QFileDialog(this, "Open a kernel", {}, "CUDA source (*.cu);;All files (*)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this](const QString& path) { choose_file({path.toStdString()}); });
  dialog->open();
}

void CaseBar::choose_file(const KernelFile& file) {
  requested_.file = file;
  requested_.file.edition = ++editions_;
  change();
}

void CaseBar::choose_input(const TraceRequest& request) {
  requested_.op = request.op;
  requested_.type = request.type.value_or(*requested_.type);
  requested_.block = request.block;
  second_->setCurrentIndex(0);
  length_->setText(request.n > 0 ? QString::number(request.n) : "");
  numbers_->setText(shown(request.values));
  change();
}

std::vector<const KernelInfo*> CaseBar::kernels() const {
  std::vector<const KernelInfo*> list = {
      requested_.file.path.empty() ? find_kernel(kernel_in_view(selection_)) : nullptr,
      find_kernel(second_->currentData().toString().toStdString())};
  std::erase(list, nullptr);
  return list;
}

TraceRequest CaseBar::common_request() const {
  const std::vector<const KernelInfo*> shown_kernels = kernels();
  TraceRequest request = requested_;
  for (const KernelInfo* kernel : shown_kernels) {
    request.block = fitted_to(*kernel, request).block;
  }
  return shown_kernels.empty() ? request : fitted_to(*shown_kernels.front(), request);
}

std::vector<TraceRequest> CaseBar::requests() const {
  TraceRequest request = common_request();
  request.steps = true;
  request.values = typed_numbers(numbers_->text());
  const std::string length = length_->text().trimmed().toStdString();
  const auto count = length.empty() ? std::nullopt : std::optional(parse_length(length, request));
  request = with_input(request, count, kernels());
  std::vector list = {request};
  list[0].kernel = kernel_in_view(selection_);
  if (!request.file.path.empty()) {
    list[0].type.reset();
  } else if (find_user_kernel(selection_.run()->user_kernels, list[0].kernel) != nullptr) {
    throw InputError(
        "a kernel from a run file is compiled only when you ask. Activate its row in the Edit tab, "
        "and press F7");
  }
  if (second_->currentIndex() > 0) {
    request.file = {};
    request.kernel = second_->currentData().toString().toStdString();
    list.push_back(request);
  }
  return list;
}

void CaseBar::show_choices() {
  const TraceRequest request = common_request();
  const bool from_file = !requested_.file.path.empty();
  first_->setPlaceholderText(from_file ? shown(requested_.file.path).section('/', -1)
                                       : shown(kernel_in_view(selection_)));
  first_->setCurrentIndex(from_file ? -1 : first_->findData(shown(kernel_in_view(selection_))));
  set_choice(*op_, request.op);
  set_choice(*type_, *request.type);
  block_->setCurrentIndex(block_->findData(qulonglong{request.block}));
  second_->setItemText(0, second_->currentIndex() > 0 ? "No second kernel" : "Compare with…");
  type_->setEnabled(!kernels().empty());
  type_->setToolTip(from_file ? "A kernel from a file declares its own type"
                              : "Element type (Alt+T)");

  const auto obstacle = [&](Op op, Type type, uint64_t block) {
    if (!can_be_drawn(op)) {
      return std::string(
          "it cannot be drawn: its partial result has several numbers, and a cell holds one");
    }
    if (kernels().empty()) {
      return std::string();
    }
    const KernelInfo& kernel = *kernels().front();
    const Memory memory = kernel.on_gpu() ? Memory::device : Memory::host;
    Case point{{.op = op, .type = type, .memory = memory}, "", block, 4096};
    TraceRequest own = request;
    own.kernel = kernel.id;
    for (const auto& [option, value] : shape_options(own)) {
      axis_named(option).field.set(point, option == "width" ? Value(uint64_t{1}) : Value(value));
    }
    return why_unsupported(kernel, point);
  };
  for (const Op op : every<Op>()) {
    const Type type = op == Op::histogram ? Type::u8 : op == Op::sort ? Type::i32 : *request.type;
    allow(*op_, row_of_choice(*op_, op), obstacle(op, type, request.block));
  }
  for (const Type type : every<Type>()) {
    allow(*type_, row_of_choice(*type_, type), obstacle(request.op, type, request.block));
  }
  for (int row = 0; row < block_->count(); ++row) {
    allow(*block_, row, obstacle(request.op, *request.type, block_->itemData(row).toULongLong()));
  }
}

void CaseBar::keyPressEvent(QKeyEvent* event) {
  // What the text fields pass on.
  const int key = event->key();
  if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Down || key == Qt::Key_Up) {
    emit left();
  } else {
    QToolBar::keyPressEvent(event);
  }
}

QJsonObject CaseBar::state() const {
  const KernelFile& file = requested_.file;
  if (file.temporary) {
    throw InputError("save the kernel in the Edit tab, and press F7 again");
  }
  QJsonObject state{{"beside", second_->currentData().toString()},
                    {"op", shown(id_of(requested_.op))},
                    {"type", shown(id_of(*requested_.type))},
                    {"block", static_cast<int>(requested_.block)},
                    {"at", length_->text()},
                    {"values", numbers_->text()}};
  if (!file.path.empty()) {
    QJsonArray options;
    std::ranges::transform(file.options, std::back_inserter(options), QString::fromStdString);
    state["source"] = QString::fromStdString(file.path);
    state["launch"] = options;
  }
  return state;
}

void CaseBar::restore(const QJsonObject& state) {
  TraceRequest request{
      .file = {.path = state["source"].toString().toStdString(), .edition = ++editions_},
      .op = parse_id<Op>(state["op"].toString("sum").toStdString()),
      .type = parse_id<Type>(state["type"].toString("i32").toStdString()),
      .block = static_cast<uint64_t>(std::max(state["block"].toInt(64), 1))};
  for (const QString& option : state["launch"].toVariant().toStringList()) {
    // They become words of a command, and the file may be someone else's.
    const std::string name = option.section('=', 0, 0).mid(2).toStdString();
    if (!option.startsWith("--") ||
        (name != "type" && std::ranges::count(launch_options(), name, &LaunchOption::name) == 0)) {
      throw InputError(quote(option.toStdString()) + " is not a launch option");
    }
    request.file.options.push_back(option.toStdString());
  }
  requested_ = request;
  second_->setCurrentIndex(std::max(second_->findData(state["beside"].toString()), 0));
  length_->setText(state["at"].toString());
  numbers_->setText(state["values"].toString());
  change();
}

void CaseBar::change() {
  show_choices();
  emit changed();
}

}  // namespace wf
