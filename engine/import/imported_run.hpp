// What the readers of other tools' files share.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/run.hpp"

namespace wf {

/// Adds a remark unless the run has it, or has so many that more would not be read.
void remark(Run& run, std::string text);

/// Throws an InputError where a run could take no further point.
void require_room(size_t points);

/// One row of another tool's file.
struct ImportedRow {
  std::string name;
  std::vector<Coordinate> coordinates;
  uint64_t device = 0;  // the tool's number for it
  Status status = Status::ok;
  std::string note;
  std::optional<Summary> device_time;
  std::optional<Summary> call_time;
  std::optional<double> bytes_per_s;
  std::optional<double> items_per_s;
};

/// `gpus` are by the tool's numbers, and may include unused ones. A row that repeats an earlier
/// one's name, axes and GPU gets a further axis, "copy", so that every point has its own case.
Run imported_run(Tool tool, std::vector<ImportedRow> rows, const std::map<uint64_t, GpuInfo>& gpus);

/// NVBench's axes in one order and one spelling, whichever of its formats they came from.
void normalise_nvbench_axes(std::vector<Coordinate>& coordinates);

}  // namespace wf
