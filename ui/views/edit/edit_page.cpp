// The course of an attempt: the compiler and the simulator, then the GPU or the Trace tab.
#include "ui/views/edit/edit_page.hpp"

#include <QAction>
#include <QDir>
#include <QListWidget>
#include <QTabWidget>
#include <algorithm>
#include <utility>

#include "engine/session/attempts.hpp"
#include "engine/session/inspecting.hpp"
#include "engine/session/launch_options.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/charts/chart_page.hpp"
#include "ui/session/kernel_copy.hpp"
#include "ui/views/edit/attempt_table.hpp"
#include "ui/views/edit/code_editor.hpp"
#include "ui/views/edit/estimate_pane.hpp"
#include "ui/views/edit/sass_pane.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

void EditPage::forget_attempt() {
  sass_->forget("The SASS appears here once the kernel compiles.");
  estimate_->forget("An estimate of its speed appears here once the kernel compiles.");
}

void EditPage::follow_attempt() {
  forget_attempt();
  if (found_.ptx.empty()) {
    return;
  }
  try {
    const AttemptPane::Attempt attempt{as_tried(tried_.kernel, found_, nullptr),
                                       settings_.sweep(found_.point, found_.coverage)};
    sass_->follow(attempt);
    AttemptPane::Attempt right = attempt;
    std::erase_if(right.sweep.sizes, [&](uint64_t n) {
      Case point = found_.point;
      point.n = n;
      return rank_of(soundness_at(found_, point)) >= rank_of(Soundness::wrong);
    });
    const bool is_wrong = right.sweep.shapes.empty()
                              ? right.sweep.sizes.empty()
                              : rank_of(found_.covered) >= rank_of(Soundness::wrong);
    is_wrong ? estimate_->forget("A kernel with a wrong result gets no estimate.")
             : estimate_->follow(right);
  } catch (const InputError& error) {
    emit session_.problem(in_field_names(error.what()));
  }
}

void EditPage::forget_findings() {
  follow_language();
  tried_ = {};
  found_ = {};
  listing_ = {};
  ptx_->clear();
  forget_attempt();
  editor_->show_findings({});
  list_findings();
}

void EditPage::begin(Goal goal) {
  waiting_ = goal;
  // A newer edit takes the place of one that is being measured, but any other run goes on.
  if (busy_) {
    session_.measurer.stop();
  } else if (session_.measurer.running() || !session_.measurer.engine()) {
    emit session_.told("Waiting for the engine");
  }
  go_on();
}

int EditPage::earlier_row(const InspectRequest& inspect_request) const {
  return session_.runs.row_for_attempt(session_.empty_run(), attempted_,
                                       inspect_request.kernel.file_name,
                                       inspect_request.requested.op);
}

void EditPage::go_on() {
  if (!waiting_ || session_.measurer.running() || session_.measurer.connecting()) {
    return;
  }
  const Goal goal = *std::exchange(waiting_, std::nullopt);
  try {
    InspectRequest inspect_request = settings_.inspect_request(document_->kernel());
    inspect_request.device = session_.device;
    settings_.sweep({});  // so that a bad size is told before any work is done
    attempted_ = edited_;
    const int row = earlier_row(inspect_request);
    inspect_request.kernel.id =
        attempt_id(inspect_request.kernel, row >= 0 ? *session_.runs.run(row) : Run());
    if (is_python(inspect_request.kernel.file_name)) {
      if (goal == Goal::step) {
        throw InputError("the Trace tab steps through CUDA, not Python");
      }
      measure_python(inspect_request);
      return;
    }
    if (goal == Goal::step && inspect_request.kernel == tried_.kernel &&
        inspect_request.requested == tried_.requested) {
      step_through(nullptr);
      return;
    }
    busy_ = true;
    session_.measurer.inspect(
        inspect_request, [this, inspect_request, goal](const std::optional<Inspection>& found) {
          busy_ = false;
          if (found && !waiting_) {
            take(inspect_request, *found, goal);
          } else if (!waiting_) {
            forget_findings();
            emit session_.told("Stopped");
          }
          go_on();
        });
    emit session_.told("Compiling and simulating " + shown(inspect_request.kernel.file_name) + "…");
  } catch (const InputError& error) {
    emit session_.problem(in_field_names(error.what()));
  }
}

void EditPage::take(const InspectRequest& inspect_request, const Inspection& inspection,
                    Goal goal) {
  tried_ = inspect_request;
  found_ = inspection;
  listing_ = PtxListing(inspection.ptx, inspect_request.kernel);
  ptx_->light({});
  ptx_->setPlainText(QString::fromStdString(listing_.text));
  follow_attempt();
  // What was typed meanwhile may have moved the lines.
  editor_->show_findings(editor_->source() == inspect_request.kernel.source
                             ? found_.findings
                             : std::vector<Finding>());
  list_findings();
  emit session_.told(shown(inspect_request.kernel.file_name) + ": " +
                     in_field_names(inspection.summary));
  if (inspection.counts) {
    attempts_->remember(inspect_request.kernel, *inspection.counts);
  }
  if (goal == Goal::step) {
    step_through(nullptr);
  } else if (inspection.soundness != Soundness::refused) {
    UserKernel kernel = annotated(inspect_request.kernel, inspection);
    kernel.forced = goal == Goal::force;
    measure(std::move(kernel));
  }
}

void EditPage::measure(UserKernel kernel) {
  Plan plan{.user = std::move(kernel)};
  try {
    plan.sweeps = {settings_.sweep(found_.point, found_.coverage)};
  } catch (const InputError& error) {
    emit session_.problem(in_field_names(error.what()));
    return;
  }
  // With no GPU the attempt is still kept, with its source, as a run to hand in.
  const bool launches = has_gpu() && (found_.covered != Soundness::unsafe || plan.user->forced);
  if (!launches) {
    plan.sweeps[0].kernels.clear();
  }
  results_->setCurrentIndex(launches && !results_chosen_ ? 0 : results_->currentIndex());
  if (!has_gpu() && !results_chosen_ && rank_of(found_.covered) < rank_of(Soundness::wrong)) {
    results_->setCurrentWidget(estimate_);
  }
  busy_ = true;
  session_.runs.extend_next(earlier_row(tried_), attempted_);
  session_.measure(std::move(plan));
}

bool EditPage::has_gpu() const {
  return session_.measurer.engine() && !session_.measurer.engine()->gpus.empty();
}

void EditPage::end_measuring() {
  const bool ended = std::exchange(busy_, false) && !waiting_;
  if (ended && is_python(tried_.kernel.id)) {
    list_python_findings();
  } else if (ended) {
    const int row = earlier_row(tried_);
    if (auto finding =
            row >= 0 ? gpu_finding(*session_.runs.run(row), tried_.kernel.id) : std::nullopt) {
      found_.findings.push_back(std::move(*finding));
      list_findings();
    }
    if (!has_gpu() || found_.soundness == Soundness::unsafe) {
      emit session_.told(shown(tried_.kernel.id + ": " + found_.summary) +
                         (has_gpu() ? "" : ". With no GPU it is not timed."));
    }
  }
  go_on();
}

void EditPage::list_findings() {
  const QSignalBlocker quiet(findings_);
  findings_->clear();
  for (const Finding& finding : found_.findings) {
    const QString text =
        in_field_names(finding.line != 0 ? finding.text : capitalised(finding.text));
    new QListWidgetItem(finding.severity == Severity::note
                            ? QIcon()
                            : themed_icon("fault", severity_colour(finding.severity)),
                        (finding.line != 0 ? QString("Line %1: ").arg(finding.line) : "") + text,
                        findings_);
  }
  const bool unsafe = found_.soundness == Soundness::unsafe;
  const bool can_step =
      std::ranges::any_of(found_.findings, [](const Finding& each) { return each.n != 0; });
  for (const auto& [holds, text] : std::initializer_list<std::pair<bool, QString>>{
           {tried_.kernel.id.empty() && library_,
            "Run (F5) calls reduce(x), or the function in Entry, checks its results and measures "
            "it."},
           {tried_.kernel.id.empty() && !library_,
            "Run (F5) compiles the kernel, checks it in the simulator and, with a GPU, measures "
            "it."},
           {found_.summary.starts_with("right"), shown(capitalised(found_.summary)) + '.'},
           {!found_.entries.empty(),
            "This is the first of the file's reductions. Choose another in Entry: " +
                shown(join(found_.entries, ", ", std::identity()))},
           {can_step, "Press F7 to see it in the Trace tab."},
           {unsafe && has_gpu(), found_.covered == Soundness::unsafe
                                     ? "It was not launched on the GPU."
                                     : "It was not launched on the GPU at other lengths."},
           {!found_.headers.empty(),
            "Headers stored in the run: " +
                shown(join(found_.headers, ", ", [](const Header& each) { return each.name; }))},
           {!found_.launched.empty(), shown(found_.launched)}}) {
    if (holds) {
      findings_->addItem(text);
    }
  }
  force_->setVisible(unsafe && has_gpu());
}

void EditPage::step_through(const Finding* finding) {
  if (found_.soundness == Soundness::refused) {
    return;
  }
  const int row = findings_->currentRow();
  if (finding == nullptr && row >= 0 && row < std::ssize(found_.findings) &&
      found_.findings[row].n != 0) {
    finding = &found_.findings[row];
  } else if (finding == nullptr) {
    finding = worst_finding(found_);
  }
  const Case& point = found_.point;
  const bool has_input = finding != nullptr && finding->n != 0;
  if (has_input && finding->n > max_recorded_elements) {
    emit session_.problem(
        QString("a length of %1 is too long for the Trace tab; try a smaller block")
            .arg(finding->n));
    return;
  }
  try {
    const bool is_saved = !document_->path().isEmpty() && !document_->modified() &&
                          editor_->source() == tried_.kernel.source;
    stepped_ = is_saved ? nullptr : std::make_unique<QTemporaryDir>();
    if (stepped_ && !stepped_->isValid()) {
      throw InputError("cannot make a temporary folder: " + stepped_->errorString().toStdString());
    }
    const UserKernel kernel = as_tried(tried_.kernel, found_, finding);
    const std::string file = stepped_ ? write_out(kernel, QDir::cleanPath(stepped_->path()))
                                      : document_->path().toStdString();
    std::vector<std::string> words = launch_words(kernel);
    words.insert(words.begin(), "--type=" + std::string(id_of(point.type)));
    std::ranges::copy(shape_words(point, finding), std::back_inserter(words));
    emit session_.step_asked(
        {.path = file,
         .options = words,
         .temporary = stepped_ != nullptr,
         .fault_line = has_input ? static_cast<int>(finding->line) : 0},
        TraceRequest{.op = point.op,
                     .type = point.type,
                     .block = point.block,
                     .n = has_input ? finding->n : std::min(point.n, max_recorded_elements),
                     .values = has_input ? finding->values : ""});
  } catch (const InputError& error) {
    emit session_.problem(shown(error.what()));
  }
}

}  // namespace wf
