// Opening any file of results. Every failure is an InputError.
#pragma once

#include <string>
#include <vector>

#include "engine/core/run.hpp"

namespace wf {

/// Tells the format by the content: a run file, the JSON or CSV of NVBench or Google Benchmark, a
/// plain table, or Warpfold's CSV, which alone may hold several runs. Only a plain table uses
/// `options`, and throws an UnclearTable if it needs more of them.
std::vector<Run> runs_from_text(std::string bytes, const TableOptions& options = {});

/// The runs of a file of any format that Warpfold reads; there is at least one. Also opens a
/// built-in recorded run by a name such as "recorded:h100/ladder".
std::vector<Run> open_runs(const std::string& path, const TableOptions& options = {});

/// Like open_runs, where only one will do. "both.csv#2" names the second run of a file.
Run open_run(const std::string& path, const TableOptions& options = {});

}  // namespace wf
