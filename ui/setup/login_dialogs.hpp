// The dialogs on the way to another machine. None blocks the event loop.
#pragma once

#include <functional>
#include <vector>

#include "engine/client/remote.hpp"

class QWidget;

namespace wf {

/// Asks for a host and its program, starting from `first`.
void open_machine_dialog(QWidget& parent, const Remote& first, std::vector<Remote> known,
                         const std::function<void(const Remote&)>& chosen,
                         const std::function<void(const std::string& host)>& forget);

/// For a worker thread: puts ssh's question in a dialog and waits. `parent` must outlive the wait.
decltype(LoginPrompter::ask) ask_in_dialogs(QWidget& parent, const std::string& host);

}  // namespace wf
