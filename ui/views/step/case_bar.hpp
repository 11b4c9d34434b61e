#pragma once

#include <QToolBar>

#include "engine/session/trace_request.hpp"
#include "ui/session/selection.hpp"

class QComboBox;
class QLineEdit;

namespace wf {

/// The Step view's choice of kernels and input.
class CaseBar : public QToolBar {
  Q_OBJECT

 public:
  explicit CaseBar(Selection& selection);

  /// One for each kernel that is shown, on the same input. Throws an InputError for a bad length.
  std::vector<TraceRequest> requests() const;

  /// Puts a kernel from a file first, until the user selects another.
  void choose_file(const KernelFile& file);
  /// Takes the input from a request.
  void choose_input(const TraceRequest& request);

 signals:
  void changed();

 private:
  void add_kernel_lists();
  void add_input_controls();
  void ask_for_file();
  /// The catalogue's kernels among those shown.
  std::vector<const KernelInfo*> kernels() const;
  TraceRequest common_request() const;
  void show_choices();
  void change();

  Selection& selection_;
  TraceRequest requested_;  // kept when a kernel cannot do it, for the next one that can
  unsigned editions_ = 0;
  QComboBox* first_ = nullptr;
  QComboBox* second_ = nullptr;
  QComboBox* op_ = nullptr;
  QComboBox* type_ = nullptr;
  QComboBox* block_ = nullptr;
  QLineEdit* length_ = nullptr;
  QLineEdit* numbers_ = nullptr;
};

}  // namespace wf
