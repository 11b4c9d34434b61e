#pragma once

#include <QObject>

#include "engine/core/catalogue.hpp"
#include "engine/core/sweep.hpp"
#include "engine/trace/inspection.hpp"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QToolBar;

namespace wf {

/// The Edit view's fields: what a kernel is to reduce and against what, and how it is launched.
/// They are the command line's options, and one that is left empty is guessed.
class AttemptSettings {
 public:
  void add_input_fields(QToolBar& bar);
  void add_launch_fields(QToolBar& bar);

  // These throw an InputError that names the field.
  InspectRequest inspect_request(UserKernel kernel) const;
  /// For a kernel that was found to reduce `point`. It names the baseline, if any.
  /// The usual sizes give way to lengths that it is right for.
  Sweep sweep(const Case& point, const Coverage& coverage = {}) const;

  /// Shows how that kernel is launched, and what it reduced if that is known.
  void show(const UserKernel& kernel, const std::optional<Case>& point);
  /// Leaves the operation as it is if the lesson can do it.
  void suit(const KernelInfo* lesson);
  /// For a Python function that takes this library's arrays; or, if it is empty, for CUDA again.
  void suit_python(std::optional<ArrayLibrary> library);

 private:
  QComboBox* op_ = nullptr;
  QComboBox* type_ = nullptr;
  QLineEdit* block_ = nullptr;
  QLineEdit* sizes_ = nullptr;
  QComboBox* baseline_ = nullptr;
  QLineEdit* entry_ = nullptr;
  QLineEdit* items_ = nullptr;
  QLineEdit* grid_ = nullptr;
  QComboBox* output_ = nullptr;
  QLineEdit* shared_ = nullptr;
  QCheckBox* pad_ = nullptr;
  QLineEdit* more_ = nullptr;
};

/// A message of the engine's, with the names of these fields in place of options.
QString in_field_names(std::string_view message);

}  // namespace wf
