// The window's menus, and their buttons in its tool bar.
#pragma once

#include <QMainWindow>

#include "ui/session/session.hpp"

namespace wf {

class ExperimentChooser;
class FileCommands;
class HelpPane;
class Opening;
class Presenter;
class RunList;
class SetupPanel;
class Workspace;

/// What the commands act on.
struct WindowParts {
  Session& session;
  Workspace& workspace;
  SetupPanel& setup;
  RunList& run_list;
  ExperimentChooser& experiments;
  FileCommands& files;
  Opening& opening;
  Presenter& presenter;
  HelpPane& help;
};

/// `remote` is the machine to measure on from the start.
void add_commands(QMainWindow& window, const WindowParts& parts,
                  const std::optional<Remote>& remote);

}  // namespace wf
