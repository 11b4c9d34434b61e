// A grader gets its paths as arguments, and the rest as a line of JSON. It answers with a line for
// the grade, and then perhaps one for the example.
#include "engine/grade/grader.hpp"

#include <algorithm>
#include <atomic>
#include <iostream>
#include <mutex>
#include <thread>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "engine/compiler/compiler.hpp"
#include "engine/grade/judge.hpp"
#include "engine/system/process.hpp"
#include "engine/system/threads.hpp"
#include "engine/system/usage.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {

template <>
inline constexpr auto json_members<grading::Example> =
    std::tuple{JsonMember{"n", &grading::Example::n},
               JsonMember{"values", &grading::Example::values},
               JsonMember{"remark", &grading::Example::remark},
               JsonMember{"outcome", &grading::Example::outcome},
               JsonMember{"command", &grading::Example::command},
               JsonMember{"picture", &grading::Example::picture},
               JsonMember{"why_no_picture", &grading::Example::why_no_picture}};

template <>
inline constexpr auto json_members<grading::Grade> =
    std::tuple{JsonMember{"verdict", &grading::Grade::verdict, Presence::required},
               JsonMember{"reason", &grading::Grade::reason},
               JsonMember{"source", &grading::Grade::source},
               JsonMember{"headers", &grading::Grade::headers},
               JsonMember{"messages", &grading::Grade::messages},
               JsonMember{"marked_lines", &grading::Grade::marked_lines},
               JsonMember{"counts", &grading::Grade::counts},
               JsonMember{"kernels", &grading::Grade::kernels},
               JsonMember{"cases", &grading::Grade::cases}};

}  // namespace wf

namespace wf::grading {
namespace {

constexpr std::string_view grader_flag = "--be-the-grader";
/// A grader's exit status at a limit, which it names on standard error.
constexpr int at_a_limit = 75;
constexpr unsigned most_graders = 8;

[[noreturn]] void stop_at(const std::string& limit) {
  std::cerr << limit << std::flush;
  _exit(at_a_limit);
}

/// Also ends the process when nobody listens any more.
[[noreturn]] void watch(Limits limits) {
  for (pollfd output{STDOUT_FILENO, 0, 0}; poll(&output, 1, 20) <= 0;) {
    if (processor_seconds() > limits.processor_s) {
      stop_at(fmt::format("{} s of CPU time", limits.processor_s));
    }
    if (resident_bytes() > limits.memory_bytes) {
      stop_at(format_bytes(limits.memory_bytes) + " of memory");
    }
  }
  _exit(0);
}

std::string why_no_answer(Process& grader, double wall_limit_s) {
  constexpr auto stopped = "checking was stopped at its limit of {}";
  if (grader.has_output()) {
    return fmt::format(stopped, fmt::format("{} s in all", wall_limit_s));
  }
  grader.dismiss();
  return grader.exit_status() == at_a_limit
             ? fmt::format(stopped, printable(grader.last_errors()))
             : fmt::format("checking crashed ({})", grader.cause_of_end());
}

template <class T>
T read_answer(const std::string& line) {
  T answer;
  read_json(JsonDocument(line).root(), answer);
  return answer;
}

Grade grade_one(const Assignment& assignment, const Submission& submission,
                const GraderOptions& options) {
  if (!submission.problem.empty()) {
    return {.reason = submission.problem};
  }
  // A source can have the compiler called many times, each within the compiler's own limit.
  const double wall_limit_s = std::max(10 * options.limits.processor_s, 60.0);
  Process grader({sibling_program("warpfold"), std::string(grader_flag), submission.path,
                  submission.folder, options.picture_folder});
  grader.send(JsonObject()
                  .add("assignment", assignment.text)
                  .add("processor_s", options.limits.processor_s)
                  .add("memory_bytes", options.limits.memory_bytes)
                  .finish()
                  .text);
  const auto answer = grader.read_line(StopFlag(), wall_limit_s);
  if (!answer) {
    return {.reason = why_no_answer(grader, wall_limit_s)};
  }
  auto grade = read_answer<Grade>(*answer);
  if (!options.picture_folder.empty()) {
    const auto example = grader.read_line(StopFlag(), wall_limit_s);
    grade.example = example ? read_answer<Example>(*example)
                            : Example{.why_no_picture = why_no_answer(grader, wall_limit_s)};
  }
  grader.dismiss();
  return grade;
}

void require_confined_compiler() {
  try {
    compile({.file_name = "probe.cu",
             .source = "#if __has_include(\"/proc/self/exe\")\n"
                       "#error this NVRTC cannot be kept from files outside a submission's folder\n"
                       "#endif\n",
             .kind = CodeKind::ptx});
  } catch (const CompileError& error) {
    throw InputError("cannot grade: " + printable(split(error.what(), '\n').at(0)));
  }
}

}  // namespace

std::vector<Grade> grade_all(const Assignment& assignment, std::span<const Submission> submissions,
                             const GraderOptions& options) {
  require_confined_compiler();
  std::vector<Grade> grades(submissions.size());
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t done = 0;
  const auto work = [&] {
    for (size_t i = 0; (i = next++) < grades.size();) {
      try {
        grades[i] = grade_one(assignment, submissions[i], options);
      } catch (const std::runtime_error& error) {
        grades[i] = {.reason = error.what()};
      }
      const std::scoped_lock lock(mutex);
      options.progress(++done);
    }
  };
  run_on_cores(most_graders, work);
  return grades;
}

std::optional<int> serve_as_grader(int argc, char** argv) {
  if (argc != 5 || argv[1] != grader_flag) {
    return std::nullopt;
  }
  std::string line;
  std::getline(std::cin, line);
  const JsonDocument document(line);
  const Json request = document.root();
  std::thread(watch, Limits{request["processor_s"].number(), request["memory_bytes"].count()})
      .detach();
  const Judged judged = judge(parse_assignment(request["assignment"].text()), {argv[2], argv[3]});
  std::cout << to_json(judged.grade).text << '\n' << std::flush;
  if (const std::string folder = argv[4]; !folder.empty()) {
    const std::string file = fmt::format("{}/.warpfold-{}.png", folder, getpid());
    std::cout << to_json(judged.find_example ? judged.find_example(file) : Example()).text << '\n'
              << std::flush;
  }
  return 0;
}

}  // namespace wf::grading
