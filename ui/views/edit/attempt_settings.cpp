#include "ui/views/edit/attempt_settings.hpp"

#include <QCheckBox>
#include <QLineEdit>

#include "engine/plot/style.hpp"
#include "engine/session/inspecting.hpp"
#include "engine/session/launch_options.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {
namespace {

constexpr auto usual_sizes = "2^10..2^28:x4";
constexpr auto guessed = "guess";
constexpr int caption_indent = 4;

QLineEdit* add_line(QToolBar& bar, const char* name, const QString& label, const QString& tip,
                    int digits) {
  auto* line = add_field<QLineEdit>(bar, name, label, tip, caption_indent);
  line->setPlaceholderText(guessed);
  line->setFixedWidth(line->fontMetrics().horizontalAdvance(QString(digits, '0')));
  return line;
}

/// The first item leaves it to be guessed.
template <class Enum>
QComboBox* add_guessed_list(QToolBar& bar, const char* name, const QString& label,
                            const QString& tip) {
  auto* box = add_field<QComboBox>(bar, name, label, tip, caption_indent);
  box->addItem(guessed);
  add_choices<Enum>(*box);
  return box;
}

std::optional<uint64_t> count_in(const QLineEdit& line) {
  try {
    const QString text = line.text().trimmed();
    return text.isEmpty() ? std::nullopt : std::optional(parse_count(text.toStdString()));
  } catch (const InputError& error) {
    throw InputError(line.accessibleName().toStdString() + ": " + error.what());
  }
}

QString text_of(uint64_t count) {
  return count != 0 ? QString::number(count) : QString();
}

}  // namespace

void AttemptSettings::add_input_fields(QToolBar& bar) {
  op_ = add_field<QComboBox>(bar, "edit-op", "&Operation", "The operation that the kernel computes",
                             caption_indent);
  add_choices<Op>(*op_);
  op_->removeItem(row_of_choice(*op_, Op::sort));
  type_ = add_guessed_list<Type>(
      bar, "edit-type", "T&ype",
      "The element type. By default, the type that the kernel declares, or f32");
  block_ = add_line(
      bar, "edit-block", "&Block",
      "Threads per block. By default, the file's launch, a constant such as BLOCK_SIZE, or 256", 7);
  sizes_ = add_line(bar, "edit-sizes", "Si&zes",
                    "Lengths to measure: 3001, 1e8, 4Mi, 2^10..2^30:x4", 15);
  sizes_->setText(usual_sizes);
  sizes_->setPlaceholderText(usual_sizes);
  baseline_ = add_field<QComboBox>(bar, "edit-baseline", "&Against",
                                   "The built-in kernel to time beside yours", caption_indent);
  baseline_->addItem("Nothing", "");
  for (const KernelInfo& kernel : catalogue()) {
    if (kernel.provider != Provider::cpu && kernel.provider != Provider::streamed) {
      baseline_->addItem(shown(kernel_name(kernel.id)), shown(kernel.id));
    }
  }
  baseline_->setMaxVisibleItems(40);
  baseline_->setCurrentIndex(baseline_->findData("cub"));
}

void AttemptSettings::add_launch_fields(QToolBar& bar) {
  entry_ = add_line(bar, "edit-entry", "&Entry",
                    "The kernel to launch, such as reduce<float, 256>, or two as first+second", 22);
  entry_->setPlaceholderText("the first reduction");
  entry_->setToolTip(plain_tip(entry_->toolTip()));
  items_ = add_line(bar, "edit-items", "&Items/thread", "Elements per thread", 7);
  grid_ = add_line(bar, "edit-grid", "&Grid", "The number of blocks, for a grid-stride loop", 7);
  output_ = add_guessed_list<Output>(bar, "edit-output", "Out&put",
                                     "How the kernel writes its result: a partial per block to "
                                     "out[blockIdx.x], or atomically to out[0]");
  shared_ = add_line(bar, "edit-shared", "Shared bytes",
                     "Dynamic shared memory per block. By default, the file's launch, or one "
                     "accumulator per thread",
                     7);
  pad_ = new QCheckBox("Pad");
  pad_->setObjectName("edit-pad");
  pad_->setToolTip("Pad the input with the identity, for a kernel with no bounds check");
  bar.addWidget(pad_);
  more_ =
      add_line(bar, "edit-more", "More",
               "Other options, as on the command line: -I, -D, --arg, --block-x and --arch", 18);
  more_->setPlaceholderText("-DN=4 --arg k=2");
}

InspectRequest AttemptSettings::inspect_request(UserKernel kernel) const {
  kernel.entry = entry_->text().trimmed().toStdString();
  kernel.items_per_thread = count_in(*items_).value_or(0);
  kernel.grid = count_in(*grid_).value_or(0);
  kernel.output = choice_of<Output>(*output_);
  kernel.shared_bytes = count_in(*shared_);
  kernel.padded = pad_->isChecked();
  try {
    read_launch_words(kernel, more_->text().toStdString());
  } catch (const InputError& error) {
    throw InputError(std::string("More: ") + error.what());
  }
  return {
      std::move(kernel),
      {.op = *choice_of<Op>(*op_), .type = choice_of<Type>(*type_), .block = count_in(*block_)}};
}

Sweep AttemptSettings::sweep(const Case& point, const Coverage& coverage) const {
  Sweep sweep{.ops = {point.op}};
  fill_in(sweep, {}, point);
  const QString sizes = sizes_->text().trimmed();
  set_option(sweep, "sizes", sizes.isEmpty() ? usual_sizes : sizes.toStdString());
  if (sizes.isEmpty() || sizes == usual_sizes) {
    fit_sweep(sweep, point, coverage);
  }
  if (baseline_->currentIndex() > 0) {
    sweep.kernels = {baseline_->currentData().toString().toStdString()};
  }
  return sweep;
}

void AttemptSettings::show(const UserKernel& kernel, const std::optional<Case>& point) {
  entry_->setText(shown(kernel.entry));
  items_->setText(text_of(kernel.items_per_thread));
  grid_->setText(text_of(kernel.grid));
  output_->setCurrentIndex(kernel.output ? row_of_choice(*output_, *kernel.output) : 0);
  shared_->setText(kernel.shared_bytes ? QString::number(*kernel.shared_bytes) : QString());
  pad_->setChecked(kernel.padded);
  const UserKernel rest{.block_x = kernel.block_x,
                        .arguments = kernel.arguments,
                        .defines = kernel.defines,
                        .architecture = kernel.architecture};
  more_->setText(shown(join(launch_words(rest), " ", [](const std::string& word) {
    return word.find(' ') == word.npos ? word : shell_word(word);
  })));
  type_->setCurrentIndex(point ? row_of_choice(*type_, point->type) : 0);
  block_->setText(text_of(point ? point->block : 0));
  if (point) {
    set_choice(*op_, point->op);
  }
}

void AttemptSettings::suit(const KernelInfo* lesson) {
  const Op op = *choice_of<Op>(*op_);
  if (lesson == nullptr || !supports(*lesson, op, info_of(op).default_type)) {
    const bool counts = lesson != nullptr && lesson->family == Family::histogram;
    set_choice(*op_, counts ? Op::histogram : Op::sum);
  }
}

void AttemptSettings::suit_python(std::optional<ArrayLibrary> library) {
  for (QWidget* field :
       std::initializer_list<QWidget*>{block_, items_, grid_, output_, shared_, pad_, more_}) {
    field->setEnabled(!library);
  }
  entry_->setPlaceholderText(library ? "reduce" : "the first reduction");
  baseline_->setCurrentIndex(baseline_->findData(shown(library ? id_of(*library) : "cub")));
}

QString in_field_names(std::string_view message) {
  QString text = shown(message);
  for (const auto& [option, field] :
       {std::pair{"with --entry", "in Entry"},
        {"--block and --shared-bytes", "Block and Shared bytes"},
        {"with --grid, --block and", "in Grid and Block, and in More as"},
        {"--pad", "Pad"},
        {"--op ", "the operation "},
        {"--output ", "Output "},
        {"--grid", "Grid"},
        {"with --arg", "in More as --arg"},
        {"see -I", "put -I FOLDER in More"},
        {"see --block-x", "put --block-x in More"},
        {"as FILE.py:FUNCTION", "in Entry"},
        {"--sizes", "Sizes"}}) {
    text.replace(option, field);
  }
  return text;
}

}  // namespace wf
