// Times `warpfold trace` as a child process, from its start until its JSON has been read back, as
// the window does it. Exits with 1 if a goal is missed.
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/formats/trace_json.hpp"
#include "engine/system/process.hpp"
#include "engine/system/stopwatch.hpp"

namespace wf {
namespace {

constexpr int repeats = 5;

void trace_once(const std::vector<std::string>& options) {
  std::vector<std::string> command = {sibling_program("warpfold"), "trace",    "--kernel",
                                      "sequential-shared",         "--format", "json"};
  command.insert(command.end(), options.begin(), options.end());
  Process process(command);
  const StopFlag never{false};
  std::string text;
  while (const auto line = process.read_line(never)) {
    text += *line;
  }
  if (text.empty() || !trace_from_json(text).correct) {
    throw EngineError("the trace failed: " + process.cause_of_end());
  }
}

/// With an empty cache each time, so that compiling the kernel counts.
double median_seconds(const std::vector<std::string>& options) {
  const auto cache =
      std::filesystem::temp_directory_path() / fmt::format("warpfold-benchmark-{}", getpid());
  setenv("XDG_CACHE_HOME", cache.c_str(), 1);
  std::array<double, repeats> seconds{};
  for (double& sample : seconds) {
    sample = seconds_of([&] { trace_once(options); });
    std::filesystem::remove_all(cache);
  }
  std::ranges::sort(seconds);
  return seconds[repeats / 2];
}

double peak_child_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

bool report(std::string_view what, double figure, double goal, std::string_view unit) {
  fmt::print("{:<44}{:8.2f} {:<3} goal {} {}{}\n", what, figure, unit, goal, unit,
             figure <= goal ? "" : "  MISSED");
  return figure <= goal;
}

}  // namespace
}  // namespace wf

int main() {
  using namespace wf;
  try {
    bool met =
        report("1024 f32 with steps", median_seconds({"--sizes", "1024", "--steps"}), 0.3, "s");
    met &= report("2^20 f32, counts and faults", median_seconds({"--sizes", "2^20"}), 3, "s");
    met &= report("2^20 f32, peak memory", peak_child_megabytes(), 300, "MB");
    return met ? 0 : 1;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
