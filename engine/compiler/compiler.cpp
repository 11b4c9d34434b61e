// The two processes exchange lines. A line is a list of fields in hexadecimal, each with a space
// after it. An answer's first field says what kind it is.
#include "engine/compiler/compiler.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <mutex>
#include <thread>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "engine/compiler/code_cache.hpp"
#include "engine/compiler/file_guard.hpp"
#include "engine/compiler/nvrtc.hpp"
#include "engine/system/process.hpp"
#include "engine/system/stopwatch.hpp"
#include "engine/system/usage.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

using Fields = std::vector<std::string>;

constexpr std::string_view compiler_flag = "--be-the-compiler";
constexpr const char* limit_variable = "WARPFOLD_COMPILE_LIMIT";
constexpr uint64_t max_compiler_bytes = uint64_t{2} << 30;
/// After this long with no request, a compiler ends and so frees its memory.
constexpr double idle_seconds = 5;

/// The limit is on CPU time, so that it does not depend on the machine's load.
double compile_limit_s() {
  const char* text = std::getenv(limit_variable);
  const double seconds = whole_text_as<double>(text != nullptr ? text : "").value_or(0);
  return seconds > 0 ? seconds : 20;
}

std::string line_of(const Fields& fields) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string line;
  for (const std::string& field : fields) {
    for (const unsigned char byte : field) {
      line += digits[byte >> 4];
      line += digits[byte & 15];
    }
    line += ' ';
  }
  return line;
}

Fields fields_of(std::string_view line) {
  Fields fields;
  for (size_t end = 0; (end = line.find(' ')) != line.npos; line.remove_prefix(end + 1)) {
    std::string& field = fields.emplace_back();
    for (size_t at = 0; at + 1 < end; at += 2) {
      unsigned char byte = 0;
      std::from_chars(&line[at], &line[at] + 2, byte, 16);
      field += static_cast<char>(byte);
    }
  }
  return fields;
}

std::string request_line(const NvrtcInput& input) {
  Fields fields = {input.file_name, input.source, line_of(input.options), line_of(input.entries)};
  for (const Header& header : input.headers) {
    fields.insert(fields.end(), {header.name, header.text});
  }
  return line_of(fields);
}

Fields answer_to(const Fields& request) {
  NvrtcInput input{request.at(0), request.at(1), fields_of(request.at(2)),
                   fields_of(request.at(3))};
  for (size_t i = 4; i + 1 < request.size(); i += 2) {
    input.headers.push_back({request[i], request[i + 1]});
  }
  try {
    const CompiledCode compiled = run_nvrtc(input);
    return {"code", compiled.code, line_of(compiled.symbols), compiled.log};
  } catch (const CompileError& error) {
    return {"error", error.what()};
  }
}

/// Ends the process at a limit, when it has been idle, or when nobody listens any more.
class Watchdog {
 public:
  void begin() {
    const std::scoped_lock lock(mutex_);
    deadline_s_ = processor_seconds() + compile_limit_s();
  }

  void end(const Fields& answer) {
    const std::scoped_lock lock(mutex_);
    std::cout << line_of(answer) << '\n' << std::flush;
    deadline_s_.reset();
    idle_ = {};
  }

  [[noreturn]] void run() {
    for (pollfd output{STDOUT_FILENO, 0, 0}; poll(&output, 1, 20) <= 0;) {
      const std::scoped_lock lock(mutex_);
      if (!deadline_s_ && idle_.seconds() > idle_seconds) {
        _exit(0);
      }
      const bool late = deadline_s_ && processor_seconds() > *deadline_s_;
      if (late || (deadline_s_ && resident_bytes() > max_compiler_bytes)) {
        const std::string limit =
            late ? fmt::format("{} s, which {} sets", compile_limit_s(), limit_variable)
                 : format_bytes(max_compiler_bytes) + " of memory";
        std::cout << line_of({"limit", limit}) << '\n' << std::flush;
        _exit(0);
      }
    }
    _exit(0);
  }

 private:
  std::mutex mutex_;
  std::optional<double> deadline_s_;  // while it compiles
  Stopwatch idle_;
};

/// Compilers that wait for work. Starting one takes longer than a small kernel does.
class CompilerPool {
 public:
  Fields ask(const std::string& request) {
    std::unique_ptr<Process> process = take();
    std::optional<std::string> answer = process ? exchange(*process, request) : std::nullopt;
    if (!answer && (!process || process->exit_status() == 0)) {  // it had ended as idle
      process = std::make_unique<Process>(
          std::vector{sibling_program("warpfold"), std::string(compiler_flag)});
      answer = exchange(*process, request);
    }
    if (!answer) {
      return {"error", fmt::format("the compiler crashed ({})", process->cause_of_end())};
    }
    Fields fields = fields_of(*answer);
    if (fields.at(0) != "limit") {
      const std::scoped_lock lock(mutex_);
      idle_.push_back(std::move(process));
    }
    return fields;
  }

 private:
  std::unique_ptr<Process> take() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(idle_, [](const auto& process) { return process->has_ended(); });
    if (idle_.empty()) {
      return nullptr;
    }
    std::unique_ptr<Process> process = std::move(idle_.back());
    idle_.pop_back();
    return process;
  }

  static std::optional<std::string> exchange(Process& process, const std::string& request) {
    // One that waits, as for a stalled disk, uses no processor time.
    const double wall_limit_s = std::max(10 * compile_limit_s(), 60.0);
    process.send(request);
    auto answer = process.read_line(StopFlag(false), wall_limit_s);
    if (!answer && process.has_output()) {
      return line_of({"limit", fmt::format("{} s of waiting", wall_limit_s)});
    }
    if (!answer) {
      process.dismiss();
    }
    return answer;
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<Process>> idle_;
};

}  // namespace

CompiledCode compile(const CompileRequest& request) {
  const std::string line = request_line(nvrtc_input(request));
  const std::string recipe = nvrtc_version() + ' ' + line;
  if (auto kept = find_in_cache(recipe)) {
    return std::move(*kept);
  }
  static CompilerPool pool;
  Fields answer;
  try {
    answer = pool.ask(line);
  } catch (const EngineError& error) {
    throw CompileError(error.what());
  }
  if (answer.at(0) == "limit") {
    throw CompileLimitError("compiling was stopped at its limit of " + answer.at(1));
  }
  if (answer.at(0) == "error") {
    throw CompileError(answer.at(1));
  }
  CompiledCode compiled{std::move(answer.at(1)), fields_of(answer.at(2)), std::move(answer.at(3))};
  keep_in_cache(recipe, compiled);
  return compiled;
}

std::optional<int> serve_as_compiler(int argc, char** argv) {
  if (argc != 2 || argv[1] != compiler_flag) {
    return std::nullopt;
  }
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  // Every other header comes with the request, so that the cache and a saved run have all of them.
  confine_nvrtc_to(nvrtc_include_folder());
  static Watchdog watchdog;
  std::thread([] { watchdog.run(); }).detach();
  for (std::string line; std::getline(std::cin, line);) {
    watchdog.begin();
    watchdog.end(answer_to(fields_of(line)));
  }
  return 0;
}

}  // namespace wf
