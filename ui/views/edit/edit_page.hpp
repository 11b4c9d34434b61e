#pragma once

#include <QTemporaryDir>
#include <memory>

#include "ui/charts/page.hpp"
#include "ui/session/session.hpp"
#include "ui/views/edit/attempt_settings.hpp"
#include "ui/views/edit/kernel_document.hpp"
#include "ui/views/edit/ptx_listing.hpp"

class QCheckBox;
class QLabel;
class QListWidget;
class QTabWidget;

namespace wf {

class AttemptTable;
class ChartPage;
class EstimatePane;
class SassPane;

/// The Edit tab: a user's kernel, with what the compiler, the simulator and the GPU make of it.
/// Its widgets are made in edit_page_layout.cpp, and edit_python.cpp has what Python does
/// otherwise.
class EditPage : public Page {
 public:
  explicit EditPage(Session& session);

  std::optional<Figure> figure() const override;
  void set_scale(double scale) override;
  bool idle() const override;
  bool shows_user_kernel() const override { return true; }
  QString run_tip() const override { return "Compile, check and measure this kernel"; }
  void run() override { begin(Goal::measure); }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  enum class Goal { measure, force, step };

  QWidget* make_file_bar();
  QWidget* make_launch_bar();
  QWidget* make_editor_bar();
  QWidget* make_editing_column();
  QWidget* make_result_column();
  void connect_parts();

  void start_from(const std::string& name, std::string_view source, const KernelInfo* lesson);
  void load_attempt(const UserKernel& kernel, const std::optional<Case>& point);
  void ask_for_file(bool saving);
  /// Compiles and runs nothing.
  void open(const QString& path);
  void save(const QString& path);
  void forget_findings();
  // These two tell the SASS and Estimate tabs.
  void forget_attempt();
  void follow_attempt();

  void begin(Goal goal);
  void go_on();
  int earlier_row(const InspectRequest& inspect_request) const;
  void take(const InspectRequest& inspect_request, const Inspection& inspection, Goal goal);
  void measure(UserKernel kernel);
  void end_measuring();
  bool has_gpu() const;
  void list_findings();
  void step_through(const Finding* finding);

  void follow_language();
  void measure_python(const InspectRequest& request);
  void list_python_findings();

  Session& session_;
  std::optional<ArrayLibrary> library_;  // that the settings suit; empty for CUDA
  AttemptSettings settings_;
  CodeEditor* editor_;
  std::unique_ptr<KernelDocument> document_;
  std::string edited_;     // what the editor holds, as an OpenRun::document
  std::string attempted_;  // the same, when the last attempt began
  InspectRequest tried_;
  Inspection found_;  // of tried_, with what the GPU added
  PtxListing listing_;
  bool untouched_ = true;                   // it has been neither shown nor given a file
  bool results_chosen_ = false;             // the user has picked one of their tabs
  bool busy_ = false;                       // the measurer works for this page
  std::optional<Goal> waiting_;             // for the measurer to be free
  std::unique_ptr<QTemporaryDir> stepped_;  // holds the text for the Trace tab

  QLabel* name_ = nullptr;
  QCheckBox* on_save_ = nullptr;
  QAction* force_ = nullptr;
  QListWidget* findings_ = nullptr;
  QTabWidget* results_ = nullptr;
  ChartPage* chart_ = nullptr;
  CodeEditor* ptx_ = nullptr;
  SassPane* sass_ = nullptr;
  EstimatePane* estimate_ = nullptr;
  AttemptTable* attempts_ = nullptr;
};

}  // namespace wf
