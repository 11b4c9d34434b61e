#pragma once

#include "app/command/command.hpp"

namespace wf {

Command run_command();
Command show_command();
Command compare_command();
Command explain_command();
Command list_command();
Command devices_command();
Command trace_command();
Command estimate_command();
Command sass_command();
Command check_command();
Command grade_command();
Command tune_command();
Command serve_command();

}  // namespace wf
