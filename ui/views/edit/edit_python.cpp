// An attempt in Python. It has no compiler or simulator to pass, and goes straight to the engine.
#include <QRegularExpression>
#include <QTabWidget>
#include <set>
#include <utility>

#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "ui/charts/chart_page.hpp"
#include "ui/views/edit/code_editor.hpp"
#include "ui/views/edit/edit_page.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

/// The innermost line of the file that a traceback names; 0 if it names none.
uint64_t line_in(const std::string& traceback, const std::string& file_name) {
  const QRegularExpression place(" " + QRegularExpression::escape(shown(file_name)) + R"(:(\d+))");
  return place.match(shown(traceback)).captured(1).toULongLong();
}

}  // namespace

void EditPage::follow_language() {
  const auto library = is_python(document_->name().toStdString())
                           ? std::optional(array_library_of({.source = editor_->source()}))
                           : std::nullopt;
  if (std::exchange(library_, library) == library) {
    return;
  }
  editor_->set_language(library ? Language::python : Language::cuda);
  settings_.suit_python(library);
  for (QWidget* for_cuda : std::initializer_list<QWidget*>{ptx_, sass_, estimate_}) {
    results_->setTabVisible(results_->indexOf(for_cuda), !library);
  }
}

void EditPage::measure_python(const InspectRequest& request) {
  forget_findings();
  tried_ = request;
  Case point;
  point.op = request.requested.op;
  point.type = request.requested.type.value_or(info_of(point.op).default_type);
  point.block = Sweep().blocks.front();  // for a lesson kernel that it is set against
  Plan plan{.sweeps = {settings_.sweep(point)}, .python = {request.kernel}};
  list_findings();
  busy_ = true;
  session_.runs.extend_next(earlier_row(tried_), attempted_);
  session_.measure(std::move(plan));
}

void EditPage::list_python_findings() {
  const int row = earlier_row(tried_);
  if (row < 0) {
    return;
  }
  const RunPtr run = session_.runs.run(row);
  std::set<Status> seen;
  size_t right = 0;
  for (const Measurement& m : run->points) {
    if (m.point.kernel != tried_.kernel.id) {
      continue;
    }
    if (m.status == Status::ok) {
      ++right;
      found_.launched = m.versions;
    } else if (seen.insert(m.status).second) {
      found_.findings.push_back({is_fault(m.status) ? Severity::error : Severity::warning,
                                 line_in(m.note, tried_.kernel.file_name),
                                 "first at length " + format_count(m.point.n) + ": " + m.note});
    }
  }
  found_.summary = seen.empty() && right > 0 ? "right at " + counted(right, "length") : "";
  if (editor_->source() == tried_.kernel.source) {
    editor_->show_findings(found_.findings);
  }
  list_findings();
}

}  // namespace wf
