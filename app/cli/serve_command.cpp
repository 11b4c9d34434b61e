#include <csignal>
#include <thread>

#include <poll.h>
#include <unistd.h>

#include "app/cli/commands.hpp"
#include "app/command/console.hpp"
#include "engine/client/engine_client.hpp"
#include "engine/measure/engine.hpp"
#include "engine/system/input_files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// The pipe, taken away from standard output, where a kernel's printf would garble its messages.
std::FILE* messages() {
  static std::FILE* const pipe = [] {
    std::FILE* taken = fdopen(dup(STDOUT_FILENO), "w");
    if (taken == nullptr || std::freopen("/dev/null", "w", stdout) == nullptr) {
      fail_with_errno("write", "standard output");
    }
    return taken;
  }();
  return pipe;
}

/// A client that is killed cannot end its engine, which might hold the GPU for minutes more.
void end_when_nobody_listens() {
  std::thread([pipe = fileno(messages())] {
    pollfd output{pipe, 0, 0};
    while (poll(&output, 1, -1) < 0) {
    }
    _exit(0);
  }).detach();
}

void send(const Message& message) {
  print(to_line(message) + '\n', messages());
}

/// Empty at the end of the input.
std::optional<std::string> next_line() {
  std::string line;
  for (int c = 0; (c = getchar_unlocked()) != '\n';) {
    if (c == EOF) {
      return line.empty() ? std::nullopt : std::optional(line);
    }
    if (line.size() == max_file_bytes) {
      throw InputError("a request is longer than any file may be");
    }
    line += static_cast<char>(c);
  }
  return line;
}

std::optional<Request> request_in(const std::string& line) {
  try {
    return read_request(line);
  } catch (const InputError& error) {
    send(message::Refused{error.what()});
    return std::nullopt;
  }
}

void take(const Upload& upload) {
  try {
    receive_input_file(upload.path, upload.offset, upload.bytes);
    send(message::Done{});
  } catch (const InputError& error) {
    send(message::Refused{error.what()});
  }
}

Exit serve(const Arguments& /*arguments*/) {
  // The first process of a container ignores a signal that it has no handler for.
  std::signal(SIGTERM, [](int signal) { _exit(128 + signal); });
  end_when_nobody_listens();
  replace_earlier_engine();
  Engine engine;
  send(message::Hello{.engine = engine.info()});
  while (const auto line = next_line()) {
    const auto request = trim(*line).empty() ? std::nullopt : request_in(*line);
    if (!request) {
      continue;
    }
    if (const auto* inspect_request = std::get_if<InspectRequest>(&*request)) {
      send(message::Inspected{engine.inspect(*inspect_request)});
    } else if (const auto* upload = std::get_if<Upload>(&*request)) {
      take(*upload);
    } else if (!engine.run(std::get<Job>(*request), send)) {
      return Exit::fault;
    }
  }
  return Exit::fine;
}

}  // namespace

Command serve_command() {
  return {
      .name = "serve",
      .summary = "Run the engine: read jobs from standard input and write results as JSON lines",
      .examples =
          R"(  echo '{"request":"measure","cases":[{"kernel":"cub","op":"sum","type":"f32",)"
          R"("memory":"device","n":1024}]}' | warpfold serve)",
      .run = serve};
}

}  // namespace wf
