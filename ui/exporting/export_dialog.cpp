#include "ui/exporting/export_dialog.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QDir>
#include <QGuiApplication>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStyle>
#include <algorithm>

#include <fmt/core.h>

#include "engine/formats/built_in.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/exporting/picture_form.hpp"
#include "ui/exporting/plot_line.hpp"
#include "ui/source/syntax.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

/// Long enough for a held key or a dragged edge not to paint at every step.
constexpr int preview_delay_ms = 40;

void say(QLabel& label, const QString& text, bool problem = false) {
  label.setText(text);
  label.setProperty("role", problem ? "problem" : "hint");
  label.style()->polish(&label);
}

std::string describe_sheet(const Sheet& sheet, PictureFormat format) {
  const QSizeF& inches = sheet.inches;
  return fmt::format("{}{:.1f} × {:.1f} mm · {:.2f} × {:.2f} in · labels of {:.1f} pt",
                     format == PictureFormat::png
                         ? fmt::format("{} × {} px · ", sheet.pixels.width(), sheet.pixels.height())
                         : "",
                     inches.width() * 25.4, inches.height() * 25.4, inches.width(), inches.height(),
                     sheet.font_points());
}

/// What must be saved for the command to work, if anything.
std::string caveat_for(const Figure& figure, const std::string& unsaved) {
  if (!unsaved.empty()) {
    return "This run is not saved yet. First save it as " + unsaved + " (Ctrl+S).";
  }
  // Text that is being edited reaches the simulator through such a file.
  const auto source = std::ranges::find(figure.options, "source", &PlotOption::name);
  const bool fleeting = source != figure.options.end() &&
                        source->value.starts_with(QDir::tempPath().toStdString() + '/');
  return fleeting ? "Its source is a temporary file: to keep the command, save the kernel and name "
                    "that file."
                  : "";
}

QPushButton* make_button(const char* name, const QString& text) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setAutoDefault(false);
  return button;
}

}  // namespace

ExportDialog::ExportDialog(QWidget* parent, Figure figure, std::vector<std::string> paths,
                           QString name, const Export& on_export)
    : QDialog(parent),
      figure_(std::move(figure)),
      paths_(std::move(paths)),
      name_(std::move(name)),
      form_(new PictureForm(load_export_choices(export_choices_path()), figure_.title,
                            [this] {
                              show_command();
                              preview_timer_.start();
                            })),
      preview_(plain_label()),
      outcome_(plain_label()),
      command_note_(plain_label()),
      command_(new QPlainTextEdit) {
  setObjectName("export-dialog");
  setWindowTitle("Export the figure");
  form_->setFixedWidth(20 * fontMetrics().height());
  preview_->setObjectName("preview");
  preview_->setAccessibleName("Preview");
  preview_->setAlignment(Qt::AlignCenter);
  preview_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  preview_->setMinimumSize(320, 240);
  preview_->setStyleSheet(QString("#preview { background: %1; }").arg(current_theme().rule.name()));
  outcome_->setObjectName("outcome");
  outcome_->setAlignment(Qt::AlignCenter);
  outcome_->setWordWrap(false);

  auto* picture = new QVBoxLayout;
  picture->addWidget(preview_, 1);
  picture->addWidget(outcome_);
  auto* columns = new QHBoxLayout;
  columns->setSpacing(12);
  columns->addWidget(form_);
  columns->addLayout(picture, 1);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(columns, 1);
  layout->addWidget(command_note_);
  layout->addLayout(make_command_row());

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  copy_picture_ = make_button("copy-picture", "Copy pict&ure");
  export_ = make_button("export", "&Export…");
  buttons->addButton(copy_picture_, QDialogButtonBox::ActionRole);
  buttons->addButton(export_, QDialogButtonBox::AcceptRole);
  buttons->button(QDialogButtonBox::Close)->setIcon({});  // the style's is black in any theme
  layout->addWidget(buttons);
  export_->setDefault(true);
  connect(copy_picture_, &QPushButton::clicked, this, &ExportDialog::copy_picture);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(buttons, &QDialogButtonBox::accepted, this, [this, on_export] {
    show_preview();  // it may be behind, and it knows whether these settings work
    if (export_->isEnabled()) {
      on_export(*this);
    }
  });

  preview_timer_.setSingleShot(true);
  preview_timer_.setInterval(preview_delay_ms);
  connect(&preview_timer_, &QTimer::timeout, this, &ExportDialog::show_preview);
  preview_timer_.start();
  show_command();
  form_->setFocus();
  resize(1080, 630);
}

QLayout* ExportDialog::make_command_row() {
  command_note_->setObjectName("command-note");
  command_->setObjectName("command");
  command_->setAccessibleName("The command that makes the same picture");
  command_->setReadOnly(true);
  command_->setTabChangesFocus(true);
  command_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  command_->setFont(code_font(12));
  command_->setFixedHeight(3 * command_->fontMetrics().lineSpacing() + 12);
  QPushButton* copy = make_button("copy-command", "&Copy command");
  copy->setEnabled(!figure_.options.empty());
  connect(copy, &QPushButton::clicked, this, [this] {
    QGuiApplication::clipboard()->setText(command_->toPlainText());
    say(*outcome_, "Copied the command");
  });
  auto* row = new QHBoxLayout;
  row->addWidget(command_, 1);
  row->addWidget(copy, 0, Qt::AlignTop);
  return row;
}

const ExportChoices& ExportDialog::choices() const {
  return form_->choices();
}

void ExportDialog::done(int result) {
  save_export_choices(choices(), export_choices_path());
  QDialog::done(result);
}

void ExportDialog::resizeEvent(QResizeEvent* /*event*/) {
  preview_timer_.start();
}

void ExportDialog::show_command() {
  if (figure_.options.empty()) {
    say(*command_note_, "No command draws this figure.");
    return;
  }
  std::vector<std::string> files = paths_;
  std::string unsaved;
  for (size_t i = 0; i < files.size(); ++i) {
    if (files[i].empty()) {
      files[i] = files.size() == 1 ? "run.json" : fmt::format("run-{}.json", i + 1);
      append(unsaved, " and ", files[i]);
    } else if (!files[i].starts_with(recorded_prefix) && !files[i].starts_with('/')) {
      files[i] = QDir::currentPath().toStdString() + '/' + files[i];
    }
  }
  const auto& [settings, format] = choices();
  command_->setPlainText(QString::fromStdString(plot_line(
      figure_, files, settings, fmt::format("{}.{}", name_.toStdString(), id_of(format)))));
  const std::string caveat = caveat_for(figure_, unsaved);
  say(*command_note_,
      shown("This command makes the same picture" + (caveat.empty() ? ":" : ". " + caveat)),
      !caveat.empty());
}

void ExportDialog::show_preview() {
  preview_timer_.stop();
  const auto& [settings, format] = choices();
  bool possible = true;
  try {
    const Sheet sheet = lay_out_sheet(figure_, settings);
    form_->show_outcome(sheet);
    if (format == PictureFormat::png) {
      require_rasterable(sheet);
    }
    const QSizeF room = QSizeF(preview_->size() - QSize(16, 16)) * devicePixelRatio();
    QImage image =
        to_image(figure_, settings, sheet,
                 sheet.inches.scaled(room, Qt::KeepAspectRatio).toSize().expandedTo({1, 1}));
    image.setDevicePixelRatio(devicePixelRatio());
    preview_->setPixmap(QPixmap::fromImage(image));
    say(*outcome_, shown(describe_sheet(sheet, format)));
  } catch (const InputError& error) {
    possible = false;
    preview_->setText(shown(capitalised(error.what())) + '.');
    say(*outcome_, "No picture can be made with these settings.", true);
  }
  export_->setEnabled(possible);
  copy_picture_->setEnabled(possible);
}

void ExportDialog::copy_picture() {
  const PictureSettings& settings = choices().settings;
  try {
    const Sheet sheet = lay_out_sheet(figure_, settings);
    require_rasterable(sheet);
    QGuiApplication::clipboard()->setImage(to_image(figure_, settings, sheet, sheet.pixels));
    say(*outcome_, "Copied the picture");
  } catch (const InputError& error) {
    say(*outcome_, shown(capitalised(error.what())), true);
  }
}

}  // namespace wf
