#pragma once

#include <QToolBar>

#include "ui/session/selection.hpp"
#include "ui/session/tracer.hpp"

class QComboBox;
class QLineEdit;

namespace wf {

/// Small numbers, so that the results stay short enough to read. They are the same every time.
std::string sample_numbers(const TraceRequest& request);

/// Gives the request that length, or one that suits the kernels, and sample numbers if it has none.
/// Throws an InputError for a length that cannot be shown.
TraceRequest with_input(TraceRequest request, std::optional<uint64_t> length,
                        const std::vector<const KernelInfo*>& kernels);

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
  QComboBox* add_list(const char* name, const QString& label, const QString& tip);
  QLineEdit* add_field(const char* name, const QString& label, const QString& tip);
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
