// The Step page's buttons and keys.
#include <QShortcut>
#include <QSlider>

#include "ui/session/preference_action.hpp"
#include "ui/source/source_view.hpp"
#include "ui/views/step/step_page.hpp"
#include "ui/views/step/step_view.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {

using stepping::Stride;

/// Its keys work while a picture has the focus, so that they take nothing from the fields.
QAction* StepPage::add_command(QToolBar* bar, const char* name, const QString& text,
                               const QList<QKeySequence>& keys, const std::function<void()>& work) {
  auto* action = new QAction(text, this);
  action->setObjectName(name);
  connect(action, &QAction::triggered, this, work);
  for (const QKeySequence& key : keys) {
    new QShortcut(key, pictures_, action, &QAction::trigger, Qt::WidgetWithChildrenShortcut);
  }
  if (bar != nullptr) {
    action->setIcon(themed_icon(name));
    action->setToolTip(text + " (" + keys.front().toString(QKeySequence::NativeText) + ")");
    add_button(*bar, name, action);
  }
  return action;
}

QToolBar* StepPage::make_transport() {
  auto* bar = new QToolBar;
  bar->setObjectName("transport");
  bar->setIconSize({16, 16});
  const auto add_step = [&](const char* name, const QString& text, const QKeySequence& key,
                            Stride stride, int direction) {
    needing_frames_.push_back(add_command(bar, name, text, {key},
                                          [this, stride, direction] { step(stride, direction); }));
  };
  const auto jump = [this](bool to_end) {
    play(false);
    go_to(to_end ? slider_->maximum() : 0);
  };
  needing_frames_ = {
      add_command(bar, "to-start", "To the start", {Qt::Key_Home}, [jump] { jump(false); }),
      add_command(nullptr, "", "To the end", {Qt::Key_End}, [jump] { jump(true); })};
  add_step("barrier-back", "Back a barrier", Qt::SHIFT | Qt::Key_Left, Stride::barrier, -1);
  add_step("access-back", "Previous read or write", Qt::Key_Up, Stride::access, -1);
  add_step("line-back", "Back a line", Qt::Key_Left, Stride::line, -1);
  play_ = add_command(bar, "play", "Play or pause", {Qt::Key_Space},
                      [this] { play(!player_.isActive()); });
  needing_frames_.push_back(play_);
  play(false);
  add_step("line-on", "Next line", Qt::Key_Right, Stride::line, 1);
  add_step("access-on", "Next read or write", Qt::Key_Down, Stride::access, 1);
  add_step("barrier-on", "Next barrier", Qt::SHIFT | Qt::Key_Right, Stride::barrier, 1);

  slider_ = new QSlider(Qt::Horizontal);
  slider_->setObjectName("scrubber");
  slider_->setAccessibleName("Position in the kernel's run");
  slider_->setMinimumWidth(50);
  slider_->setFocusPolicy(Qt::TabFocus);  // after a drag, the keys still belong to the picture
  slider_->setMaximum(0);
  bar->addWidget(slider_);
  connect(slider_, &QSlider::valueChanged, this, &StepPage::show_moment);
  connect(slider_, &QSlider::actionTriggered, this, [this] {
    play(false);
    untouched_ = false;
    whole_->setChecked(false);
  });

  scenes_ = new QComboBox;
  scenes_->setObjectName("step-scene");
  scenes_->setToolTip("The block that is shown");
  scenes_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  scenes_slot_ = bar->addWidget(scenes_);
  scenes_slot_->setVisible(false);
  connect(scenes_, &QComboBox::activated, this, [this](int scene) {
    play(false);
    untouched_ = false;
    slider_->setValue(
        static_cast<int>(playback_.moment_of(0, sides_[0].timeline->scenes.at(scene).last_move)));
  });
  add_display_commands(bar);
  return bar;
}

void StepPage::add_display_commands(QToolBar* bar) {
  const auto add_switch = [&](const char* name, const QString& label, const QString& tip,
                              Qt::Key key, const std::function<void(bool)>& work) {
    QAction* action = add_command(bar, name, tip, {key}, [] {});
    action->setIcon({});
    action->setIconText(label);
    action->setCheckable(true);
    connect(action, &QAction::toggled, this, work);
    return action;
  };
  whole_ = add_switch("whole-tree", "Whole tree", "Show all of this block's levels at once",
                      Qt::Key_W, [this](bool on) {
                        if (on) {
                          play(false);
                        }
                        show_moment();
                      });
  show_source_ = add_switch("show-source", "Source", "Show the source beside the picture",
                            Qt::Key_S, [this](bool on) { source_->setVisible(on); });
  debug_ptx_ =
      add_switch("debug-ptx", "Unoptimised",
                 "Compile without optimisation (nvcc -G), so that lines run in source order",
                 Qt::Key_G, [this](bool /*on*/) { refresh(); });
  all_lanes_ = add_switch("all-lanes", "All lanes",
                          "Also draw the lanes of a shuffle whose values are never used", Qt::Key_A,
                          [this](bool on) {
                            for (const Side& side : sides_) {
                              side.view->show_all_lanes(on);
                            }
                          });
  const auto zoom = [this](double factor) {
    return [this, factor] {
      for (const Side& side : sides_) {
        side.view->zoom_by(factor);
      }
    };
  };
  add_command(bar, "zoom-out", "Narrower cells", {Qt::Key_Minus}, zoom(1 / 1.5));
  add_command(bar, "zoom-in", "Wider cells", {Qt::Key_Plus, Qt::Key_Equal}, zoom(1.5));
  add_command(nullptr, "", "Show all cells", {Qt::Key_0}, zoom(0));
  QAction* lesson = lesson_action(session_, this);
  add_button(*bar, "lesson-switch", lesson);
  connect(&session_, &Session::changed, this,
          [this, lesson] { lesson->setEnabled(!shows_user_kernel()); });
}

void StepPage::add_pick_keys() {
  const auto in_focus = [this] { return sides_[sides_[1].view->hasFocus() ? 1 : 0].view; };
  const auto add_move = [&](Qt::Key key, int cells, int strips) {
    add_command(nullptr, "", "Pick a value", {Qt::CTRL | key},
                [=] { in_focus()->move_pick(cells, strips); });
  };
  add_move(Qt::Key_Left, -1, 0);
  add_move(Qt::Key_Right, 1, 0);
  add_move(Qt::Key_Up, 0, -1);
  add_move(Qt::Key_Down, 0, 1);
  add_command(nullptr, "", "Clear the selected value", {Qt::Key_Backspace},
              [=] { in_focus()->pick(std::nullopt); });
}

}  // namespace wf
