#pragma once

#include <QJsonObject>
#include <QToolBar>

#include "engine/session/trace_request.hpp"
#include "ui/session/selection.hpp"

class QComboBox;
class QLineEdit;

namespace wf {

/// The Trace tab's choice of kernels and input.
class CaseBar : public QToolBar {
  Q_OBJECT

 public:
  explicit CaseBar(Selection& selection);

  /// One for each kernel that is shown, on the same input. Throws an InputError for a bad length.
  std::vector<TraceRequest> requests() const;

  /// Puts a kernel from a file first, until the user selects another.
  void choose_file(const KernelFile& file);
  /// Takes the input from a request, and drops the second kernel.
  void choose_input(const TraceRequest& request);
  /// For a saved sequence. Both throw an InputError.
  QJsonObject state() const;
  void restore(const QJsonObject& state);

 signals:
  void changed();
  /// The user is done with a field, and the keys belong to the picture again.
  void left();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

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
  std::string selected_;  // the kernel
  QComboBox* first_ = nullptr;
  QComboBox* second_ = nullptr;
  QComboBox* op_ = nullptr;
  QComboBox* type_ = nullptr;
  QComboBox* block_ = nullptr;
  QLineEdit* length_ = nullptr;
  QLineEdit* numbers_ = nullptr;
};

}  // namespace wf
