#include "ui/exporting/picture_form.hpp"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QSpinBox>
#include <algorithm>
#include <cmath>

#include "ui/picture/fonts.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {
namespace {

void add_row(QFormLayout& form, const QString& caption, std::initializer_list<QWidget*> controls) {
  auto* row = new QHBoxLayout;
  for (QWidget* control : controls) {
    row->addWidget(control, 1);
  }
  auto* label = new QLabel(caption);
  if (!caption.isEmpty()) {
    label->setBuddy(*controls.begin());
  }
  form.addRow(label, row);
}

/// Setting the value that it has would rewrite a number that is being typed.
template <class Box, class Value>
void show_value(Box& box, Value value) {
  if (box.value() != value) {
    box.setValue(value);
  }
}

}  // namespace

PictureForm::PictureForm(ExportChoices choices, const QString& usual_title,
                         std::function<void()> changed)
    : choices_(std::move(choices)), changed_(std::move(changed)) {
  {
    const QScopedValueRollback quiet(showing_, true);
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    add_styles(*form);
    add_size(*form);
    add_text(*form);
    title_->setPlaceholderText(usual_title);
  }
  show_choices();
  setFocusProxy(styles_->button(static_cast<int>(rank_of(settings_.style))));
}

template <class Control, class Signal>
Control* PictureForm::make(const char* name, const QString& description, Signal signal,
                           const std::function<void(Control&)>& take) {
  auto* control = new Control;
  control->setObjectName(name);
  control->setToolTip(plain_tip(description));
  control->setAccessibleName(description);
  connect(control, signal, this, [this, control, take] {
    if (!showing_) {
      take(*control);
      show_choices();
      changed_();
    }
  });
  return control;
}

void PictureForm::add_styles(QFormLayout& form) {
  styles_ = new QButtonGroup(this);
  styles_->setExclusive(false);  // none is lit once its settings have been changed
  setStyleSheet("QPushButton:checked { background-color: #1667c4; color: white; }");
  auto* grid = new QGridLayout;
  for (const PictureStyle style : every<PictureStyle>()) {
    const int place = static_cast<int>(rank_of(style));
    auto* button =
        make<QPushButton>(("style-" + std::string(id_of(style))).c_str(), info_of(style).tip,
                          &QPushButton::clicked, [this, style](auto&) { choose_style(style); });
    button->setText(info_of(style).button);
    button->setAccessibleName({});
    button->setCheckable(true);
    button->setAutoDefault(false);
    styles_->addButton(button, place);
    grid->addWidget(button, place / 2, place % 2);
  }
  form.addRow(grid);
  format_ =
      make<QComboBox>("format", "The kind of file", &QComboBox::currentIndexChanged,
                      [this](auto& box) { choices_.format = *choice_of<PictureFormat>(box); });
  add_choices<PictureFormat>(*format_, [](const QString& id) { return id.toUpper(); });
  add_row(form, "&Format", {format_});
  theme_ = make<QComboBox>("theme", "The picture's colours", &QComboBox::currentIndexChanged,
                           [this](auto& box) { settings_.theme = *choice_of<PictureTheme>(box); });
  add_choices<PictureTheme>(*theme_, [](const QString& id) { return id[0].toUpper() + id.mid(1); });
  add_row(form, "The&me", {theme_});
}

void PictureForm::add_size(QFormLayout& form) {
  PictureSize& size = settings_.size;
  width_ = make<QDoubleSpinBox>("width", "Width", &QDoubleSpinBox::valueChanged,
                                [&size](auto& box) { size.width = box.value(); });
  unit_ = make<QComboBox>("unit", "The unit of width and height", &QComboBox::currentIndexChanged,
                          [this](auto& box) { choose_unit(*choice_of<LengthUnit>(box)); });
  add_choices<LengthUnit>(*unit_);
  add_row(form, "&Width", {width_, unit_});
  height_ = make<QDoubleSpinBox>("height", "Height", &QDoubleSpinBox::valueChanged,
                                 [&size](auto& box) { size.height = box.value(); });
  fitted_ = make<QCheckBox>(
      "fitted", "Fit the height to the figure", &QCheckBox::toggled, [this, &size](auto& box) {
        size.height = box.isChecked() ? std::nullopt : std::optional(height_->value());
      });
  fitted_->setText("To f&it");
  add_row(form, "&Height", {height_, fitted_});
  dpi_ = make<QSpinBox>("dpi", "Pixels per inch", &QSpinBox::valueChanged,
                        [this](auto& box) { settings_.dpi = box.value(); });
  dpi_->setRange(static_cast<int>(dpi_bounds.least), static_cast<int>(dpi_bounds.most));
  dpi_->setSingleStep(50);
  dpi_->setSuffix(" dpi");
  add_row(form, "&Resolution", {dpi_});
}

void PictureForm::add_text(QFormLayout& form) {
  font_ =
      make<QComboBox>("font", "Font family", &QComboBox::currentIndexChanged, [this](auto& box) {
        settings_.font.clear();
        if (family_of(settings_) != box.currentText()) {
          settings_.font = box.currentText().toStdString();
        }
      });
  font_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  font_->addItems(font_families());
  add_row(form, "Fo&nt", {font_});
  font_size_ = make<QDoubleSpinBox>(
      "font-size", "The size of axis labels. Other text scales with it",
      &QDoubleSpinBox::valueChanged, [this](auto& box) { settings_.font_points = box.value(); });
  font_size_->setRange(font_bounds.least, font_bounds.most);
  font_size_->setDecimals(1);
  font_size_->setSingleStep(0.5);
  font_size_->setSuffix(" pt");
  proportional_ = make<QCheckBox>(
      "proportional", "Scale the font with the picture", &QCheckBox::toggled, [this](auto& box) {
        settings_.font_points = box.isChecked() ? std::nullopt : std::optional(font_size_->value());
      });
  proportional_->setText("&Auto");
  add_row(form, "Font si&ze", {font_size_, proportional_});
  title_ = make<QLineEdit>(
      "title", "Your own title. The default title becomes the subtitle", &QLineEdit::textChanged,
      [this](auto& field) { settings_.trim.title = field.text().trimmed().toStdString(); });
  add_row(form, "&Title", {title_});
  heading_ = make<QCheckBox>(
      "heading", "Show the title and subtitle. Turn this off if the figure has a caption",
      &QCheckBox::toggled, [this](auto& box) { settings_.trim.heading = box.isChecked(); });
  heading_->setText("Hea&ding");
  footer_ = make<QCheckBox>("footer", "GPU, versions and method", &QCheckBox::toggled,
                            [this](auto& box) { settings_.trim.footer = box.isChecked(); });
  footer_->setText("F&ooter");
  add_row(form, "", {heading_, footer_});
}

void PictureForm::choose_style(PictureStyle style) {
  const std::string title = settings_.trim.title;
  settings_ = settings_for(style);
  settings_.trim.title = title;
  choices_.format = info_of(style).format;
}

void PictureForm::choose_unit(LengthUnit unit) {
  PictureSize& size = settings_.size;
  settings_.dpi = settings_.resolution();
  const auto converted = [&](double length) {
    const double steps = std::pow(10, info_of(unit).decimals);
    const double exact =
        length / settings_.units_an_inch(size.unit) * settings_.units_an_inch(unit);
    return std::clamp(std::round(exact * steps) / steps, info_of(unit).side.least,
                      info_of(unit).side.most);
  };
  size = {converted(size.width),
          size.height ? std::optional(converted(*size.height)) : std::nullopt, unit};
}

void PictureForm::show_choices() {
  const QScopedValueRollback quiet(showing_, true);
  PictureSettings untitled = settings_;
  untitled.trim.title.clear();
  for (const PictureStyle style : every<PictureStyle>()) {
    styles_->button(static_cast<int>(rank_of(style)))
        ->setChecked(options_of(untitled) == options_of(settings_for(style)));
  }
  set_choice(*format_, choices_.format);
  set_choice(*theme_, settings_.theme);
  const auto& [width, height, unit] = settings_.size;
  set_choice(*unit_, unit);
  for (QDoubleSpinBox* box : {width_, height_}) {
    if (box->maximum() != info_of(unit).side.most) {
      box->setDecimals(info_of(unit).decimals);
      box->setRange(info_of(unit).side.least, info_of(unit).side.most);
      box->setSingleStep(std::pow(10, 1 - info_of(unit).decimals));
    }
  }
  show_value(*width_, width);
  show_value(*height_, height.value_or(height_->value()));
  fitted_->setChecked(!height);
  show_value(*dpi_, settings_.resolution());
  font_->setCurrentText(family_of(settings_));
  show_value(*font_size_, settings_.font_points.value_or(font_size_->value()));
  proportional_->setChecked(!settings_.font_points);
  title_->setEnabled(settings_.trim.heading);
  heading_->setChecked(settings_.trim.heading);
  footer_->setChecked(settings_.trim.footer);
}

void PictureForm::show_outcome(const Sheet& sheet) {
  const QScopedValueRollback quiet(showing_, true);
  if (!settings_.size.height) {
    height_->setValue(sheet.inches.height() * settings_.units_an_inch(settings_.size.unit));
  }
  if (!settings_.font_points) {
    font_size_->setValue(sheet.font_points());
  }
}

}  // namespace wf
