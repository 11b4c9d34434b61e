// Python kernels, in an engine that a Python interpreter has loaded. The two share a process, and
// so the input, the CUDA context and the stream. app/host is the other side.
#pragma once

#include <functional>

#include "engine/backend/backend.hpp"
#include "engine/core/job.hpp"

namespace wf {

/// As in app/host/warpfold_host/serving.py.
enum class PythonStep { open, bind, call, fetch, read, close };

/// Does a step of the kernel that has this number. `data` is JSON for `open` and `bind`, and room
/// for the outputs for `read`. Returns null, or JSON that lasts until the next step.
using PythonCallback = const char* (*)(PythonStep step, uint64_t kernel, const void* data);

struct Interpreter {
  PythonCallback callback = nullptr;
  std::string why_not = "this engine has no Python";  // if there is no callback
};

/// Importing a file and a case's first call may compile, so they get this many times the limit.
inline constexpr double first_call_factor = 12;

/// `announce` is called before each step. A step that passes the job's launch limit ends the
/// process with SIGALRM. Throws Skipped, or an error with Python's traceback.
std::unique_ptr<PreparedKernel> prepare_python_kernel(Backend& backend, const Case& point,
                                                      const Job& job, const Interpreter& python,
                                                      std::function<void()> announce);

}  // namespace wf
