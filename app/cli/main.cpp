#include <algorithm>
#include <csignal>

#include <unistd.h>

#include "app/cli/commands.hpp"
#include "app/command/completion.hpp"
#include "app/command/console.hpp"
#include "engine/client/askpass.hpp"
#include "engine/compiler/compiler.hpp"
#include "engine/grade/grader.hpp"
#include "engine/system/process.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace {

using namespace wf;

/// These live in a program of their own, which has Qt and no CUDA, and it reads their options.
std::vector<Command> window_commands() {
  return {{.name = "gui", .summary = "Open the window"},
          {.name = "plot", .summary = "Draw runs as a PNG, SVG or PDF chart, with no display"},
          {.name = "report",
           .summary = "Write a run as one HTML page: charts, table, lessons, method"}};
}

[[noreturn]] void hand_over(char** argv) {
  std::string program = sibling_program("warpfold-gui");
  argv[0] = program.data();
  execv(argv[0], argv);
  throw InputError("cannot start " + quote(program) + "; build with Qt and -DWARPFOLD_GUI=ON");
}

Exit run(int argc, char** argv) {
  std::vector<Command> commands = window_commands();
  const int place = asks_to_complete(argc, argv) && argc > 3 ? 2 : 1;
  if (argc > place && std::ranges::count(commands, argv[place], &Command::name) > 0) {
    hand_over(argv);
  }
  commands.insert(
      commands.end(),
      {run_command(), show_command(), compare_command(), explain_command(), list_command(),
       devices_command(), trace_command(), estimate_command(), sass_command(), check_command(),
       grade_command(), tune_command(), serve_command()});
  return dispatch(commands, argc, argv);
}

}  // namespace

int main(int argc, char** argv) {
  if (const auto status = relay_prompt(argc, argv)) {
    return *status;
  }
  if (const auto status = serve_as_compiler(argc, argv)) {
    return *status;
  }
  std::signal(SIGXFSZ, SIG_IGN);  // a quota then gives a write error that can be reported
  try {
    if (const auto status = grading::serve_as_grader(argc, argv)) {
      return *status;
    }
    return static_cast<int>(run(argc, argv));
  } catch (const InputError& error) {
    say(error.what());
    return static_cast<int>(Exit::bad_input);
  } catch (const std::exception& error) {
    say(error.what());
    return static_cast<int>(Exit::fault);
  }
}
