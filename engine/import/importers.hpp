// Readers of what is not a run file. Each is chosen by content, and fails with an InputError.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/core/run.hpp"
#include "engine/import/sheet.hpp"
#include "engine/json/json_reader.hpp"

namespace wf {

/// Empty unless the text is the JSON of NVBench or of Google Benchmark.
std::optional<Run> import_json(std::string_view text);

/// The runs of Warpfold's CSV, NVBench's or Google Benchmark's, or else of a plain table.
std::vector<Run> import_csv(std::string_view text, const TableOptions& options);

Run read_nvbench(Json root);
Run read_google_benchmark(Json root);

extern const SheetKind warpfold_sheet;
std::vector<Run> read_warpfold_csv(Sheet& sheet);

extern const SheetKind nvbench_sheet;
Run read_nvbench_csv(Sheet& sheet);

extern const SheetKind google_benchmark_sheet;
Run read_google_benchmark_csv(Sheet& sheet);

}  // namespace wf
