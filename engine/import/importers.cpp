#include "engine/import/importers.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/import/plain_table.hpp"
#include "engine/import/repaired_json.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

bool is_nvbench(Json root) {
  const std::vector<Json> benchmarks = root["benchmarks"].items();
  return root.find("devices") ||
         (!benchmarks.empty() && benchmarks[0].is_object() && benchmarks[0].find("states"));
}

}  // namespace

std::optional<Run> import_json(std::string_view text) {
  // The first test spares a large run file the search for the second.
  if (text.substr(0, 256).find("\"warpfold-run\"") != std::string_view::npos ||
      text.find("\"benchmarks\"") == std::string_view::npos) {
    return std::nullopt;
  }
  const RepairedJson repaired = repair_json(text);
  const JsonDocument document(repaired.text);
  const Json root = document.root();
  if (!root.is_object() || root.find("format") || !root.find("benchmarks")) {
    return std::nullopt;
  }
  Run run = is_nvbench(root) ? read_nvbench(root) : read_google_benchmark(root);
  if (repaired.last_whole_line > 0) {
    run.complete = false;
    run.remarks.insert(run.remarks.begin(),
                       fmt::format("The file is cut short; its whole rows, to line {}, were read.",
                                   repaired.last_whole_line));
  }
  return run;
}

std::vector<Run> import_csv(std::string_view text, const TableOptions& options) {
  const SheetKind estimates{.is_header =
                                [](const std::vector<std::string>& names) {
                                  return std::ranges::count(names, "estimated_time_s") > 0 &&
                                         std::ranges::count(names, "limited_by") > 0 &&
                                         std::ranges::count(names, "time_s") == 0;
                                },
                            .is_numeric = [](std::string_view) { return false; }};
  if (Sheet::find(text, estimates)) {
    throw InputError("it holds estimates, and a run holds only times that were measured");
  }
  if (auto sheet = Sheet::find(text, nvbench_sheet)) {
    return {read_nvbench_csv(*sheet)};
  }
  if (auto sheet = Sheet::find(text, warpfold_sheet)) {
    return read_warpfold_csv(*sheet);
  }
  if (auto sheet = Sheet::find(text, google_benchmark_sheet)) {
    return {read_google_benchmark_csv(*sheet)};
  }
  if (auto run = read_plain_table(text, options)) {
    return {std::move(*run)};
  }
  throw InputError(
      fmt::format("it is not JSON, and has no table of numbers in its first lines (line 1 is {})",
                  quote(text.substr(0, std::min<size_t>(text.find_first_of("\r\n"), 60)))));
}

}  // namespace wf
