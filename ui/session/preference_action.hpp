#pragma once

#include <QAction>

#include "ui/session/session.hpp"

namespace wf {

/// A switch for one of the preferences. All switches of one preference agree.
inline QAction* preference_action(Session& session, bool Preferences::* setting,
                                  const QString& text, QObject* parent) {
  auto* action = new QAction(text, parent);
  action->setCheckable(true);
  action->setChecked(session.preferences.*setting);
  QObject::connect(action, &QAction::triggered, &session, [&session, setting](bool on) {
    session.preferences.*setting = on;
    emit session.changed();
  });
  QObject::connect(&session, &Session::changed, action, [&session, setting, action] {
    action->setChecked(session.preferences.*setting);
  });
  return action;
}

inline QAction* lesson_action(Session& session, QObject* parent) {
  QAction* action = preference_action(session, &Preferences::side_pane, "Lesson", parent);
  action->setToolTip("Show the selected kernel's lesson (F9)");
  return action;
}

inline QAction* counters_action(Session& session, QObject* parent) {
  QAction* action =
      preference_action(session, &Preferences::counters, "Read hardware &counters", parent);
  action->setToolTip("Run also reads each GPU point's counters, which takes a few more calls");
  return action;
}

}  // namespace wf
