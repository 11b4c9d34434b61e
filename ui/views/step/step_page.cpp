#include "ui/views/step/step_page.hpp"

#include <QBoxLayout>
#include <QListWidget>
#include <QSlider>
#include <algorithm>
#include <utility>

#include "engine/session/lesson.hpp"
#include "engine/text/errors.hpp"
#include "ui/source/source_view.hpp"
#include "ui/views/step/captions.hpp"
#include "ui/views/step/case_bar.hpp"
#include "ui/views/step/step_figure.hpp"
#include "ui/views/step/step_view.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/glossary.hpp"

namespace wf {

using namespace stepping;

namespace {

// While playing, a line that moves data stays long enough to be followed.
constexpr int access_milliseconds = 1100;
constexpr int line_milliseconds = 260;

constexpr int side_role = Qt::UserRole;
constexpr int fault_role = Qt::UserRole + 1;

QString why_no_frames(const Trace& trace) {
  return shown(kernel_name(trace.kernel)) +
         (trace.unsupported.empty() ? " runs no code on this input."
                                    : " cannot be simulated: " + shown(trace.unsupported) + ".");
}

}  // namespace

StepPage::StepPage(Session& session)
    : session_(session),
      case_bar_(new CaseBar(session.selection)),
      pictures_(new QWidget),
      source_(new SourceView),
      findings_(new QListWidget) {
  auto* row = new QHBoxLayout(pictures_);
  row->setContentsMargins({});
  row->setSpacing(1);
  for (size_t side = 0; side < sides_.size(); ++side) {
    sides_[side].view = new StepView;
    sides_[side].view->setObjectName(side == 0 ? "first-picture" : "second-picture");
    sides_[side].tracer = std::make_unique<Tracer>([this, side](const QString& problem) {
      take(side, nullptr, "Cannot trace this: " + problem);
    });
    row->addWidget(sides_[side].view, 1);
  }
  sides_[1].view->hide();
  source_->setObjectName("step-source");
  source_->hide();
  QSplitter* columns = split(Qt::Horizontal, {pictures_, source_}, {700, 290});
  columns->setStretchFactor(0, 1);
  findings_->setObjectName("findings");
  findings_->setAccessibleName("Faults and notes");
  findings_->setWordWrap(true);
  findings_->setIconSize({14, 14});
  findings_->setResizeMode(QListView::Adjust);
  findings_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  findings_->hide();

  stack({case_bar_, columns, findings_, make_transport()}, columns, this);
  add_pick_keys();
  setFocusProxy(sides_[0].view);

  player_.setSingleShot(true);
  connect(&player_, &QTimer::timeout, this, &StepPage::play_on);
  connect(&session, &Session::step_asked, this, &StepPage::show_file);
  connect(case_bar_, &CaseBar::changed, this, &StepPage::refresh);
  connect(case_bar_, &CaseBar::left, this, [this] { setFocus(); });
  connect(findings_, &QListWidget::currentRowChanged, this, &StepPage::go_to_finding);
  connect(findings_, &QListWidget::clicked, this, [this](const QModelIndex& index) {
    go_to_finding(index.row());
    setFocus();
  });
}

std::vector<Panel> StepPage::panels() const {
  std::vector<Panel> panels;
  for (const Side& side : sides_) {
    if (side.has_frames()) {
      panels.push_back({side.view->picture(), *side.request});
    }
  }
  return panels;
}

std::optional<Figure> StepPage::figure() const {
  return playback_.size() == 0 ? std::nullopt : std::optional(step_figure(panels()));
}

std::optional<Animation> StepPage::animation() const {
  return playback_.size() == 0 ? std::nullopt : std::optional(step_animation(panels()));
}

QJsonObject StepPage::state() const {
  QJsonObject state = case_bar_->state();
  state["position"] = slider_->value();
  state["steps"] = slider_->value() == 0;  // a view saved at the start is stepped through
  for (const QAction* option : {whole_, show_source_, debug_ptx_, all_lanes_}) {
    state[option->objectName()] = option->isChecked();
  }
  return state;
}

void StepPage::restore(const QJsonObject& state) {
  case_bar_->restore(state);
  for (QAction* option : {debug_ptx_, whole_, show_source_, all_lanes_}) {
    option->setChecked(state[option->objectName()].toBool());
  }
  if (state.contains("position")) {
    wanted_moment_ = std::max(state["position"].toInt(), 0);
    slider_->setValue(static_cast<int>(opening_moment()));
    wanted_moment_ = idle() ? std::nullopt : wanted_moment_;
  }
}

bool StepPage::advance(int direction) {
  if (!idle()) {
    return true;  // a click must not pass over a picture that is still to come
  }
  const std::vector<size_t> slides = playback_.slides();
  const auto next = direction > 0 ? std::ranges::upper_bound(slides, moment())
                                  : std::ranges::lower_bound(slides, moment());
  if (whole_->isChecked() || next == (direction > 0 ? slides.end() : slides.begin())) {
    return false;
  }
  play(false);
  go_to(direction > 0 ? *next : *std::prev(next));
  return true;
}

bool StepPage::next_kernel(int direction) {
  const KernelInfo* kernel = neighbour_of(kernel_in_view(session_.selection), direction);
  while (kernel != nullptr && kernel->provider != Provider::lesson) {
    kernel = neighbour_of(kernel->id, direction);
  }
  if (kernel != nullptr) {
    session_.selection.select_kernel(std::string(kernel->id));
  }
  return true;
}

size_t StepPage::opening_moment() const {
  if (playback_.size() == 0 || wanted_moment_) {
    return wanted_moment_.value_or(0);
  }
  if (const Side& side = sides_[0]; side.has_frames()) {
    const std::vector<Fault>& faults = side.timeline->trace.faults;
    const auto asked = std::ranges::find(faults, side.request->file.fault_line, &Fault::line);
    if (const auto frame = asked != faults.end() ? side.timeline->frame_of(*asked) : std::nullopt) {
      return playback_.moment_of(0, *frame);
    }
  }
  return playback_.key_moment();
}

void StepPage::show_file(const KernelFile& file, const std::optional<TraceRequest>& input) {
  if (input) {
    case_bar_->choose_input(*input);
  }
  case_bar_->choose_file(file);
  whole_->setChecked(false);
  emit session_.raise_asked(this);
  setFocus();
}

bool StepPage::shows_user_kernel() const {
  return sides_[0].request && !sides_[0].request->file.path.empty();
}

void StepPage::set_scale(double scale) {
  for (const Side& side : sides_) {
    side.view->set_scale(scale);
  }
  source_->set_scale(scale);
}

bool StepPage::idle() const {
  return std::ranges::none_of(sides_, [](const Side& side) { return side.tracer->busy(); });
}

void StepPage::showEvent(QShowEvent* /*event*/) {
  refresh();
  show_moment();
}

void StepPage::hideEvent(QHideEvent* /*event*/) {
  play(false);
  emit session_.stepping_ended();
}

void StepPage::refresh() {
  if (!isVisible()) {
    return;
  }
  try {
    std::vector<TraceRequest> requests = case_bar_->requests();
    for (TraceRequest& request : requests) {
      request.debug_ptx = debug_ptx_->isChecked();
    }
    trace(0, requests[0]);
    trace(1, requests.size() > 1 ? std::optional(requests[1]) : std::nullopt);
  } catch (const InputError& error) {
    trace(0, std::nullopt);
    trace(1, std::nullopt);
    take(0, nullptr, "Cannot trace this: " + shown(error.what()));
  }
}

void StepPage::trace(size_t number, const std::optional<TraceRequest>& request) {
  Side& side = sides_.at(number);
  const std::optional<TraceRequest> before = std::exchange(side.request, request);
  if (request == before) {
    return;
  }
  wanted_moment_.reset();
  side.view->setVisible(number == 0 || request);
  take(number, nullptr, "Simulating…");
  if (!request) {
    side.tracer->cancel();
    return;
  }
  // The lesson shows a catalogue kernel's source, but nothing else would show a file's.
  if (const bool from_file = !request->file.path.empty();
      number == 0 && from_file != (before && !before->file.path.empty())) {
    show_source_->setChecked(from_file);
    emit session_.changed();
  }
  side.tracer->start([this, number, wanted = *request](const StopFlag& stop) {
    const auto timeline = std::make_shared<const Timeline>(run_trace(wanted, stop));
    return [this, number, timeline] { take(number, timeline, why_no_frames(timeline->trace)); };
  });
}

void StepPage::take(size_t number, TimelinePtr timeline, const QString& message) {
  play(false);
  Side& side = sides_.at(number);
  side.timeline = std::move(timeline);
  if (!side.has_frames()) {
    side.view->show_message(message);
  }
  playback_ = Playback({sides_[0].timeline, sides_[1].timeline});
  if (number == 0) {
    const Trace nothing;
    const Trace& first = side.timeline ? side.timeline->trace : nothing;
    source_->show_lines(plain_lines(first.source));
    source_->mark_faults(first.faults);
    scenes_->clear();
    for (size_t scene = 0; side.timeline && scene < side.timeline->scenes.size(); ++scene) {
      scenes_->addItem(shown(scene_name(*side.timeline, scene)));
    }
    scenes_slot_->setVisible(scenes_->count() > 1);
  }
  list_findings();
  all_lanes_->setVisible(std::ranges::any_of(
      sides_, [](const Side& each) { return each.has_frames() && each.timeline->has_shuffle(); }));

  for (QAction* action : needing_frames_) {
    action->setEnabled(playback_.size() > 0);
  }
  const QSignalBlocker quiet(slider_);
  slider_->setEnabled(playback_.size() > 0);
  slider_->setMaximum(std::max(static_cast<int>(playback_.size()) - 1, 0));
  slider_->setValue(static_cast<int>(opening_moment()));
  if (side.timeline && idle()) {
    wanted_moment_.reset();
  }
  untouched_ = true;
  show_moment();
}

void StepPage::list_findings() {
  const QSignalBlocker quiet(findings_);
  findings_->clear();
  for (size_t side = 0; side < sides_.size(); ++side) {
    if (!sides_[side].timeline) {
      continue;
    }
    const Trace& found = sides_[side].timeline->trace;
    const QString whose = sides_[1].request ? shown(kernel_name(found.kernel)) + ": " : "";
    for (size_t i = 0; i < found.faults.size(); ++i) {
      auto* item = new QListWidgetItem(
          themed_icon("fault", current_theme().danger),
          whose + shown(id_of(found.faults[i].kind)) + ". " + shown(found.faults[i].message),
          findings_);
      item->setData(side_role, qulonglong{side});
      item->setToolTip(terms_tip(item->text()));
      item->setData(fault_role, qulonglong{i});
    }
    for (const std::string& note : found.notes) {
      findings_->addItem(whose + shown(note));
    }
  }
  const int lines = std::min(findings_->count() + 1, 4);
  findings_->setFixedHeight(lines * (findings_->fontMetrics().lineSpacing() + 2) + 8);
  findings_->setVisible(findings_->count() > 0);
}

void StepPage::go_to_finding(int row) {
  const QListWidgetItem* item = findings_->item(row);
  if (item == nullptr || !item->data(fault_role).isValid()) {
    return;
  }
  const size_t side = item->data(side_role).toULongLong();
  const Timeline& timeline = *sides_.at(side).timeline;
  if (const auto frame =
          timeline.frame_of(timeline.trace.faults[item->data(fault_role).toULongLong()])) {
    play(false);
    go_to(playback_.moment_of(side, *frame));
  }
}

size_t StepPage::moment() const {
  return static_cast<size_t>(slider_->value());
}

void StepPage::go_to(size_t target) {
  untouched_ = false;
  whole_->setChecked(false);
  slider_->setValue(static_cast<int>(target));
}

void StepPage::step(Stride stride, int direction) {
  play(false);
  go_to(playback_.step(moment(), stride, direction));
}

void StepPage::play(bool on) {
  play_->setIcon(themed_icon(on ? "pause" : "run"));
  play_->setText(on ? "Pause" : "Play");
  player_.stop();
  if (on) {
    go_to(untouched_ || moment() + 1 == playback_.size() ? 0 : moment());
    player_.start(line_milliseconds);
  }
}

void StepPage::play_on() {
  go_to(playback_.step(moment(), Stride::line, 1));
  if (moment() + 1 == playback_.size()) {
    play(false);
  } else {
    player_.start(playback_.stops_at(moment(), Stride::access) ? access_milliseconds
                                                               : line_milliseconds);
  }
}

void StepPage::show_moment() {
  for (size_t side = 0; side < sides_.size(); ++side) {
    if (sides_[side].has_frames()) {
      sides_[side].view->show_frame(sides_[side].timeline, playback_.frame(moment(), side),
                                    whole_->isChecked());
    }
  }
  if (!sides_[0].has_frames()) {
    if (isVisible()) {
      emit session_.stepped_to("", 0);
    }
    return;
  }
  const Timeline& timeline = *sides_[0].timeline;
  const Frame& frame = timeline.frames[playback_.frame(moment(), 0)];
  const int line = whole_->isChecked() ? 0 : frame.line;
  scenes_->setCurrentIndex(static_cast<int>(frame.scene));
  source_->light(line);
  if (isVisible()) {
    emit session_.stepped_to(timeline.trace.kernel, line);
  }
}

}  // namespace wf
