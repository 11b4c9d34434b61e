#pragma once

#include <QWidget>
#include <functional>

#include "ui/exporting/export_choices.hpp"

class QButtonGroup;
class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace wf {

/// The export dialog's controls.
class PictureForm : public QWidget {
 public:
  /// `changed` is called whenever the user changes a choice.
  PictureForm(ExportChoices choices, const QString& usual_title, std::function<void()> changed);

  const ExportChoices& choices() const { return choices_; }
  /// Shows what the settings leave to the figure: a fitted height, an automatic size of type.
  void show_outcome(const Sheet& sheet);

 private:
  template <class Control, class Signal>
  Control* make(const char* name, const QString& description, Signal signal,
                const std::function<void(Control&)>& take);
  void add_styles(QFormLayout& form);
  void add_size(QFormLayout& form);
  void add_text(QFormLayout& form);
  void choose_style(PictureStyle style);
  void choose_unit(LengthUnit unit);
  void show_choices();

  ExportChoices choices_;
  PictureSettings& settings_ = choices_.settings;
  std::function<void()> changed_;
  bool showing_ = false;  // the controls are being set, and not by the user

  QButtonGroup* styles_ = nullptr;
  QComboBox* format_ = nullptr;
  QDoubleSpinBox* width_ = nullptr;
  QDoubleSpinBox* height_ = nullptr;
  QComboBox* unit_ = nullptr;
  QCheckBox* fitted_ = nullptr;
  QSpinBox* dpi_ = nullptr;
  QComboBox* font_ = nullptr;
  QDoubleSpinBox* font_size_ = nullptr;
  QCheckBox* proportional_ = nullptr;
  QComboBox* theme_ = nullptr;
  QLineEdit* title_ = nullptr;
  QCheckBox* heading_ = nullptr;
  QCheckBox* footer_ = nullptr;
};

}  // namespace wf
