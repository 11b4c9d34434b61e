#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/measuring.hpp"
#include "app/cli/remote_options.hpp"
#include "app/command/console.hpp"
#include "engine/grade/grader.hpp"
#include "engine/grade/results.hpp"
#include "engine/grade/speed.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

using grading::Assignment;
using grading::Grade;

Assignment read_assignment(const std::string& path) {
  if (std::error_code ignored;
      extension_of(path) == ".cu" || std::filesystem::is_directory(path, ignored)) {
    throw InputError("the assignment comes first: warpfold grade ASSIGNMENT.toml FILE|FOLDER...");
  }
  std::string text = read_text_file(path);
  try {
    return grading::parse_assignment(std::move(text));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", quote(path), error.what()));
  }
}

/// So that a bad name is told before the class is graded.
void prepare_outputs(const Arguments& arguments) {
  arguments.with("feedback", [](const std::string& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
      throw InputError(fmt::format("cannot make {}: {}", quote(folder), error.message()));
    }
    require_writable(folder + "/page.html");
  });
  for (const auto& [option, ending] : {std::pair{"o", ".csv"}, {"gradescope", ".json"}}) {
    arguments.with(option, [ending = ending](const std::string& path) {
      if (extension_of(path) != ending) {
        throw InputError(fmt::format("end the name {} in {}", quote(path), ending));
      }
      require_writable(path);
    });
  }
}

/// Null unless a speed is required.
std::unique_ptr<EngineClient> engine_for_speed(const Assignment& assignment, uint64_t device,
                                               const Arguments& arguments) {
  if (!assignment.speed) {
    return nullptr;
  }
  auto client = client_for(arguments, say);
  const EngineInfo engine = *client->connect(StopFlag());
  require_device(device, engine);
  if (const auto gpu = engine.gpu(device)) {
    say("the speed is measured on " + printable(gpu->name));
  } else {
    say("the speed is NOT checked, and a submission can pass without it: " + engine.no_gpu);
  }
  return client;
}

Exit grade(const Arguments& arguments) {
  const Format format = read_format(arguments);
  const Assignment assignment = read_assignment(arguments.files.front());
  if (arguments.files.size() == 1) {
    throw InputError("name the submissions after the assignment, as files or folders");
  }
  grading::GraderOptions options{.picture_folder = arguments["feedback"]};
  arguments.read("time-limit", options.limits.processor_s, parse_seconds);
  arguments.read("memory-limit", options.limits.memory_bytes, parse_count);
  uint64_t device = 0;
  arguments.read("device", device, parse_count);
  const grading::Class found =
      grading::find_submissions({arguments.files.begin() + 1, arguments.files.end()},
                                {.pattern = assignment.files,
                                 .ignored = {arguments.files.front(), arguments["o"],
                                             arguments["feedback"], arguments["gradescope"]},
                                 .one_student = arguments.has("gradescope")});
  const std::vector<grading::Submission>& submissions = found.submissions;
  prepare_outputs(arguments);
  for (const std::string& path : found.left_out) {
    say(quote(path) + " is not a submission, and is left out");
  }
  const auto client = engine_for_speed(assignment, device, arguments);

  StatusLine status;
  options.progress = [&](size_t done) {
    status.show(fmt::format("checked {} of {}", done, submissions.size()));
  };
  std::vector<Grade> grades = grade_all(assignment, submissions, options);
  // One at a time, and only now that nothing else keeps the machine busy.
  for (size_t i = 0; client && i < grades.size(); ++i) {
    status.show(fmt::format("timing {} of {}", i + 1, grades.size()));
    check_speed(grades[i], *assignment.speed, *client, device);
  }
  status.clear();

  const auto pages =
      arguments.has("feedback") ? grading::page_names(submissions) : std::vector<std::string>();
  Table table = grade_table(assignment, submissions, grades, pages);
  const std::string csv = render(table, Format::csv);
  if (format == Format::table) {  // the reasons leave no room for more
    table.columns.resize(3);
    std::ranges::for_each(table.rows, [](Row& row) { row.resize(3); });
  }
  arguments.with("o", [&](const std::string& path) { write_file(path, csv); });
  arguments.with("gradescope", [&](const std::string& path) {
    write_file(path, gradescope_results(assignment, submissions, grades));
  });
  for (size_t i = 0; i < pages.size(); ++i) {
    write_file(arguments["feedback"] + '/' + pages[i],
               feedback_page(assignment, submissions[i], grades[i]));
  }
  print(render(table, format));
  say(join(every<grading::Verdict>(), ", ", [&](grading::Verdict verdict) {
    return fmt::format("{} {}", std::ranges::count(grades, verdict, &Grade::verdict),
                       id_of(verdict));
  }));
  return Exit::fine;
}

}  // namespace

Command grade_command() {
  return {.name = "grade",
          .summary = "Check a class's kernels against an assignment",
          .options = {{"o", "FILE", "write the grades to this .csv file"},
                      {"feedback", "FOLDER",
                       "write a page for each submission, with the failing input and its picture"},
                      {"gradescope", "FILE", "write one student's results.json for Gradescope"},
                      {"time-limit", "SECONDS", "CPU time to simulate one submission (default 30)"},
                      {"memory-limit", "BYTES", "memory to simulate one submission (default 2Gi)"},
                      device_option(),
                      remote_option(),
                      remote_program_option(),
                      launcher_option(),
                      format_option()},
          .files_help = "the assignment's .toml file; then .cu files, hand-ins, or folders of them",
          .remark = "The exit status is 0 once every submission has a row, whatever the verdicts.",
          .examples =
              "  warpfold grade assignment.toml mine.cu\n"
              "  warpfold grade assignment.toml class -o grades.csv --feedback feedback",
          .run = grade};
}

}  // namespace wf
