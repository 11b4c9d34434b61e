#include "ui/setup/setup_panel.hpp"

#include <QBoxLayout>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QStyle>
#include <QToolButton>
#include <algorithm>

#include "engine/core/axes.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "ui/setup/kernel_tree.hpp"
#include "ui/widgets/choice_box.hpp"
#include "ui/widgets/strings.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {
namespace {

QFormLayout* new_form() {
  auto* form = new QFormLayout;
  form->setContentsMargins({});
  form->setVerticalSpacing(3);
  form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  return form;
}

/// Sets a property that the style sheet reads.
void restyle(QWidget& widget, const char* property, const QVariant& value) {
  if (widget.property(property) != value) {
    widget.setProperty(property, value);
    widget.style()->unpolish(&widget);
    widget.style()->polish(&widget);
  }
}

bool sets_shape(std::string_view option) {
  return std::ranges::any_of(built_in_axes(),
                             [&](const Axis& axis) { return axis.optional && axis.id == option; });
}

/// Spells out what an empty list stands for, so that the panel shows what will be measured.
void make_explicit(Sweep& sweep) {
  if (sweep.kernels.empty()) {
    sweep.kernels = default_kernels(
        first_input(sweep, sweep.ops.front(), info_of(sweep.ops.front()).default_type));
  }
  if (sweep.types.empty()) {
    sweep.types = {info_of(sweep.ops.front()).default_type};
  }
}

}  // namespace

SetupPanel::SetupPanel(Selection& selection)
    : no_gpu_(plain_label("No GPU found. Tick kernels to show their recorded results. Only CPU "
                          "kernels can be measured.")),
      parts_(new QComboBox),
      kernels_(new KernelTree(selection,
                              [this] {
                                sweep().kernels = kernels_->ticked();
                                review();
                              })),
      summary_(plain_label()),
      background_([this](const QString& problem) {
        if (!background_.busy() && bad_field_.isEmpty()) {
          conclude(problem.left(1).toUpper() + problem.mid(1), {});
        }
      }) {
  no_gpu_->setObjectName("no-gpu");
  no_gpu_->setProperty("role", "callout");
  parts_->setObjectName("part");
  parts_->setToolTip("This experiment has several sweeps. Run measures them all.");
  parts_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  connect(parts_, &QComboBox::activated, this, [this](int part) {
    part_ = part;
    present_sweep();
  });
  kernels_->setMinimumHeight(130);
  kernels_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  summary_->setObjectName("summary");

  QFormLayout* form = new_form();
  for (const auto& [name, label] : {std::pair{"op", "&Operation"},
                                    {"type", "&Type"},
                                    {"sizes", "&Sizes"},
                                    {"memory", "Memor&y"}}) {
    add_field(*form, *find_sweep_option(name), label);
  }

  auto* more = new QToolButton;
  more->setObjectName("more");
  more->setText("Mo&re");
  more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  more->setIcon(themed_icon("closed"));
  more->setAutoRaise(true);
  QWidget* details = make_more();
  connect(more, &QToolButton::clicked, this, [more, details] {
    details->setVisible(details->isHidden());
    more->setIcon(themed_icon(details->isHidden() ? "closed" : "opened"));
  });

  auto* content = new QWidget;
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins(6, 6, 6, 4);
  layout->setSpacing(4);
  layout->addWidget(no_gpu_);
  layout->addWidget(parts_);
  layout->addWidget(kernels_, 1);
  layout->addLayout(form);
  layout->addWidget(summary_);
  layout->addWidget(more);
  layout->addWidget(details);
  no_gpu_->hide();
  details->hide();
  setWidget(content);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void SetupPanel::add_field(QFormLayout& form, const SweepOption& option, const QString& label) {
  Field& added = fields_.emplace_back(Field{&option, QString(label).remove('&')});
  const auto edited = [this, &option] { take_fields(option.name); };
  if (!option.choices.empty()) {
    QStringList ids;
    std::ranges::transform(option.choices, std::back_inserter(ids), shown);
    added.box = new ChoiceBox(ids, edited);
    added.box->setObjectName(shown(option.name));
    added.box->setToolTip("Pick one, or tick the boxes (Space) for several");
    form.addRow(label, added.box);
    // Underlining a key undoes the kerning beside it, which the label's own size does not allow
    // for.
    QWidget* name = form.labelForField(added.box);
    name->setMinimumWidth(name->sizeHint().width() + 3);
    return;
  }
  QLineEdit* line = added.line = new QLineEdit;
  line->setObjectName(shown(option.name));
  line->setAccessibleName(added.label);
  line->setMaxLength(1 << 24);  // the default would silently cut a long list of values
  line->setToolTip(plain_tip(shown(capitalised(option.help))));
  line->setPlaceholderText(shown(option.placeholder));
  connect(line, &QLineEdit::textEdited, this, edited);
  if (option.name != "input") {
    form.addRow(label, line);
    return;
  }
  auto* browse = new QToolButton;
  browse->setIcon(themed_icon("open"));
  browse->setToolTip("Choose a .npy file");
  browse->setAccessibleName(browse->toolTip());
  connect(browse, &QToolButton::clicked, this, &SetupPanel::choose_file);
  auto* row = new QHBoxLayout;
  row->setSpacing(2);
  row->addWidget(line);
  row->addWidget(browse);
  form.addRow(label, row);
}

SetupPanel::Field& SetupPanel::field(std::string_view option) {
  return *std::ranges::find(fields_, find_sweep_option(option), &Field::option);
}

QWidget* SetupPanel::make_more() {
  QFormLayout* form = new_form();
  // Shapes come first, where they can be seen without scrolling.
  for (const bool shapes : {true, false}) {
    for (const SweepOption& option : sweep_options()) {
      if (option.name != "kernel" && sets_shape(option.name) == shapes &&
          std::ranges::count(fields_, &option, &Field::option) == 0) {
        add_field(*form, option, shown(option.label));
      }
    }
  }
  time_limit_ = new QLineEdit;
  time_limit_->setObjectName("time-limit");
  time_limit_->setToolTip(
      "Once one call takes this many seconds, the kernel's larger sizes are skipped");
  connect(time_limit_, &QLineEdit::textEdited, this, [this] { take_fields({}); });
  form->addRow("Limit (s)", time_limit_);
  auto* details = new QWidget;
  details->setLayout(form);
  return details;
}

void SetupPanel::choose_file() {
  auto* dialog = new QFileDialog(this, "Numbers to reduce", {}, "NumPy arrays (*.npy)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
    field("input").line->setText(path);
    take_fields("input");
  });
  dialog->open();
}

void SetupPanel::load(Plan plan) {
  if (plan.sweeps.empty()) {
    plan.sweeps.emplace_back();
  }
  std::ranges::for_each(plan.sweeps, make_explicit);
  loaded_ = plan_ = std::move(plan);
  part_ = 0;
  parts_->clear();
  for (size_t i = 0; i < plan_.sweeps.size(); ++i) {
    parts_->addItem(QString("Sweep %1 of %2").arg(i + 1).arg(plan_.sweeps.size()));
  }
  parts_->setVisible(plan_.sweeps.size() > 1);
  present_sweep();
}

void SetupPanel::set_engine(const EngineInfo& engine) {
  engine_ = engine;
  no_gpu_->setToolTip(plain_tip(shown(capitalised(engine.no_gpu))));
  no_gpu_->setVisible(engine.gpus.empty());
  for (const Memory memory : every<Memory>()) {
    field("memory").box->describe_item(static_cast<int>(rank_of(memory)),
                                       shown(info_of(memory).description),
                                       shown(capitalised(why_unavailable(memory, engine))));
  }
  review();
}

Plan SetupPanel::plan() const {
  Plan plan = plan_;
  plan.preset = plan.sweeps == loaded_.sweeps ? plan.preset : "";
  return plan;
}

void SetupPanel::present_sweep() {
  for (const Field& field : fields_) {
    const QString text = QString::fromStdString(field.option->spell(sweep()));
    if (field.box != nullptr) {
      field.box->choose(text);
    } else {
      field.line->setText(text);
      field.line->setCursorPosition(0);
      restyle(*field.line, "invalid", false);
    }
  }
  time_limit_->setText(shown(format_rounded(plan_.sampling.slow_call_s)));
  bad_field_.clear();
  review();
  kernels_->fold_unticked();
}

void SetupPanel::clear_displaced(const std::string& edited) {
  // The numbers come from one place. The user's own also bring their own length.
  const bool user_numbers = edited == "values" || edited == "input";
  for (const char* name : {"values", "input"}) {
    if (edited != name && (user_numbers || edited == "pattern")) {
      field(name).line->clear();
    }
  }
  if ((user_numbers && sweep().source.empty()) || edited == "shape") {
    field("sizes").line->clear();
  }
  if (user_numbers) {
    field("pattern").box->choose(field(edited).line->text().isEmpty() ? "uniform" : "");
  }
}

void SetupPanel::take_fields(const std::string& edited) {
  clear_displaced(edited);
  Sweep next{.kernels = sweep().kernels};
  bad_field_.clear();
  const auto attempt = [&](QLineEdit* line, const QString& label, const auto& parse) {
    bool invalid = false;
    try {
      parse();
    } catch (const InputError& error) {
      invalid = true;
      bad_field_ = label + ": " + shown(error.what());
    }
    if (line != nullptr) {
      restyle(*line, "invalid", invalid);
    }
  };
  for (const Field& f : fields_) {
    const std::string text = (f.box != nullptr ? f.box->chosen() : f.line->text()).toStdString();
    attempt(f.line, f.label, [&] {
      if (!trim(text).empty()) {
        f.option->parse(next, text);
      }
    });
  }
  attempt(time_limit_, "Limit",
          [&] { plan_.sampling.slow_call_s = parse_seconds(time_limit_->text().toStdString()); });
  if (next.patterns == std::vector{Pattern::file}) {
    next.types.clear();
  }
  sweep() = std::move(next);
  if ((edited == "op" || sets_shape(edited)) && !sweep().types.empty() && bad_field_.isEmpty()) {
    follow_operation();
    field("type").box->choose(shown(field("type").option->spell(sweep())));
  }
  review();
}

/// Moves to a type and to kernels that have the operation and the shape, where the present ones do
/// not.
void SetupPanel::follow_operation() {
  Sweep& current = sweep();
  const auto suits = [&](const KernelInfo& kernel) {
    return why_unusable(kernel, current, {}).empty();
  };
  if (std::ranges::none_of(catalogue(), suits)) {
    current.types = {info_of(current.ops.front()).default_type};
  }
  if (std::ranges::none_of(catalogue(), [&](const KernelInfo& kernel) {
        return suits(kernel) && std::ranges::count(current.kernels, kernel.id) > 0;
      })) {
    current.kernels =
        default_kernels(first_input(current, current.ops.front(), current.types.front()));
  }
}

void SetupPanel::review() {
  Sweep judged = sweep();
  const bool file_decides = judged.patterns == std::vector{Pattern::file};
  judged.types = file_decides ? every<Type>() : judged.types;
  field("type").box->setEnabled(!file_decides);
  kernels_->present(judged, engine_);
  if (!bad_field_.isEmpty()) {
    conclude(bad_field_, {});
    return;
  }
  background_.run_latest([this, plan = plan_, engine = engine_] {
    const std::vector<Sweep> sweeps = runnable_sweeps(plan, engine);
    return [this, points = expand(sweeps).size(), types = sweeps.front().types] {
      if (!background_.busy() && bad_field_.isEmpty()) {
        if (!field("type").box->isEnabled() && plan_.sweeps.size() == 1) {
          field("type").box->choose(shown(join(types, ",", id_of<Type>)));
        }
        conclude({}, shown(counted(points, "point")) + " to measure");
      }
    };
  });
}

void SetupPanel::conclude(const QString& obstacle, const QString& summary) {
  obstacle_ = obstacle;
  summary_->setText(obstacle.isEmpty() ? summary : obstacle);
  const bool is_no_mistake = obstacle.startsWith("The ticked kernels need a GPU");
  restyle(*summary_, "role", obstacle.isEmpty() || is_no_mistake ? "hint" : "problem");
  emit changed();
}

}  // namespace wf
