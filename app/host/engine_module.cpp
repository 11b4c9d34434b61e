// The engine as a library for Python to load. It does one job, as `warpfold serve` would.
#include <csignal>
#include <cstdio>

#include <sys/prctl.h>

#include "engine/measure/engine.hpp"
#include "engine/system/process.hpp"

/// `program` is the `warpfold` that started Python, and `pipe` takes the messages. Returns an exit
/// status.
extern "C" int warpfold_serve(const char* program, const char* job, int pipe,
                              wf::PythonCallback callback) {
  using namespace wf;
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // ending that program is how a job is stopped
  running_program() = program;
  const Descriptor messages(pipe);
  std::string last;
  const Send send = [&](const Message& message) {
    // Every Python call is announced, and a message wakes processes that disturb a CPU's samples.
    if (std::string line = to_line(message) + '\n'; line != last) {
      write_all(messages, line, "the pipe");
      last = std::move(line);
    }
  };
  try {
    Engine engine(callback);
    send(message::Hello{.engine = engine.info()});
    return engine.run(std::get<Job>(read_request(job)), send) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
