#include "engine/session/trace_painter.hpp"

#include "engine/formats/trace_json.hpp"
#include "engine/system/process.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {

std::string paint_traces(std::span<const Trace> traces, const std::vector<std::string>& options) {
  std::vector<std::string> command = {sibling_program("warpfold-gui"), "animate"};
  command.insert(command.end(), options.begin(), options.end());
  try {
    Process painter(command);
    for (const Trace& trace : traces) {
      std::string line = trace_to_json(trace);
      std::erase(line, '\n');
      painter.send(line);
    }
    painter.send("");
    const auto done = painter.read_line(StopFlag());
    if (!done) {
      const std::string cause = painter.cause_of_end();
      const std::string_view said = trim(painter.last_errors());
      constexpr std::string_view prefix = "warpfold: ";
      throw InputError(said.starts_with(prefix) ? std::string(said.substr(prefix.size()))
                                                : "warpfold-gui ended with " + cause);
    }
    return *done;
  } catch (const EngineError& error) {
    throw InputError(std::string(error.what()) + "; pictures need a build with Qt");
  }
}

}  // namespace wf
