#include "engine/formats/run_file.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <span>
#include <thread>

#include <fmt/core.h>

#include "engine/formats/model_json.hpp"
#include "engine/formats/run_table.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr std::string_view format_name = "warpfold-run";

void require_known_format(Json root) {
  const auto format = root.is_object() ? root.find("format") : std::nullopt;
  if (!format || !format->is_text() || format->text() != format_name) {
    throw InputError(
        "it is not a Warpfold run file, as 'warpfold run -o FILE.json' writes, nor the JSON of "
        "NVBench or Google Benchmark");
  }
  const uint64_t version = root["version"].count();
  if (version == 0 || version > run_file_version) {
    throw InputError(
        fmt::format("it has format version {}, and this Warpfold reads up to version {}; use a "
                    "newer Warpfold",
                    version, run_file_version));
  }
}

enum class Packing { json, gzip, csv };

Packing packing_of(const std::string& path) {
  const std::string name = lower_case(path);
  for (const auto& [ending, packing] :
       {std::pair{".json", Packing::json}, {".json.gz", Packing::gzip}, {".csv", Packing::csv}}) {
    if (name.ends_with(ending)) {
      return packing;
    }
  }
  throw InputError(fmt::format(
      "cannot tell the format of {}; end the name in .json or .csv (or .json.gz)", quote(path)));
}

Run read_whole(std::string_view text) {
  if (!looks_like_json(text)) {
    throw InputError("it is not JSON; a run file is what 'warpfold run -o FILE.json' writes");
  }
  Run run;
  std::string bad_point;  // held back, since another format or a newer version explains it better
  const JsonDocument document(text, "points", [&](Json point) {
    if (run.points.size() == max_points_per_file) {
      throw InputError(fmt::format("it has more than the {} points allowed", max_points_per_file));
    }
    try {
      if (bad_point.empty()) {
        run.points.push_back(point.as<Measurement>());
      }
    } catch (const InputError& error) {
      bad_point = fmt::format("point {}: {}", run.points.size() + 1, error.what());
    }
  });
  const Json root = document.root();
  require_known_format(root);
  if (!bad_point.empty()) {
    throw InputError(bad_point);
  }
  root["points"].items();  // its items were streamed, but it must be there and be a list
  root.read("origin", run.origin);
  root.read("date", run.date);
  root.read("preset", run.preset);
  run.platform = root["platform"].as<Platform>();
  root.read("card", run.gpu);
  root.read("sweeps", run.sweeps);
  root.read("pace", run.sampling);
  root.read("complete", run.complete);
  root.read("own_kernels", run.user_kernels);
  root.read("imported_from", run.imported_from);
  root.read("tool_version", run.tool_version);
  root.read("table_unit", run.table_options.unit);
  root.read("table_columns", run.table_options.columns);
  root.read("remarks", run.remarks);
  root.read("x_axis", run.x_axis);
  return run;
}

/// The lines between the brackets of the points, where the text is laid out as run_to_json does it
/// and is long enough to be worth sharing out; otherwise none.
std::vector<std::string_view> point_lines(std::string_view text) {
  constexpr std::string_view opening = "\n\"points\":[\n";
  constexpr std::string_view closing = "\n]\n}\n";
  constexpr size_t least_bytes = 1 << 20;
  constexpr size_t shortest_point = 64;
  const size_t start = text.find(opening);
  if (text.size() < least_bytes || start == std::string_view::npos ||
      !text.substr(start + opening.size()).ends_with(closing)) {
    return {};
  }
  text.remove_prefix(start + opening.size());
  text.remove_suffix(closing.size());
  std::vector<std::string_view> lines;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    if (end < shortest_point || text[end - 1] != ',' || lines.size() + 1 == max_points_per_file) {
      return {};
    }
    lines.push_back(text.substr(0, end - 1));
    text.remove_prefix(end + 1);
  }
  lines.push_back(text);
  return lines;
}

/// Parsing is most of the time that a large file takes to open, so every core takes some lines.
std::vector<Measurement> read_points(std::span<const std::string_view> lines) {
  static constexpr std::array<std::string_view, 2> sample_lists = {"device_ns", "call_ns"};
  std::vector<Measurement> points(lines.size());
  const size_t shares = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  std::vector<std::future<void>> readers;
  readers.reserve(shares);
  for (size_t share = 0; share < shares; ++share) {
    readers.push_back(std::async([&, share] {
      for (size_t i = lines.size() * share / shares; i < lines.size() * (share + 1) / shares; ++i) {
        points[i] = JsonDocument(std::string(lines[i]), sample_lists).root().as<Measurement>();
      }
    }));
  }
  for (auto& reader : readers) {
    reader.get();
  }
  return points;
}

/// Empty if the text is laid out otherwise or is at fault. read_whole then says what is wrong.
std::optional<Run> read_by_lines(std::string_view text) {
  const std::vector<std::string_view> lines = point_lines(text);
  if (lines.empty()) {
    return std::nullopt;
  }
  try {
    Run run = read_whole(std::string(text.substr(0, lines.front().data() - text.data())) + "]}");
    if (!run.points.empty()) {
      return std::nullopt;
    }
    run.points = read_points(lines);
    return run;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

bool looks_like_json(std::string_view text) {
  text = trim(text);
  // The title above a table may be "[Lab 3] results".
  const bool list =
      text.starts_with('[') && trim(text.substr(1)).find_first_of("[]{\"0123456789") == 0;
  return text.empty() || text.starts_with('{') || list;
}

std::string run_to_json(const Run& run) {
  return JsonObject(Layout::line_each)
             .add("format", format_name)
             .add("version", run_file_version)
             .add("origin", run.origin)
             .add("date", run.date)
             .add_unless("preset", run.preset)
             .add("platform", run.platform)
             .add("card", run.gpu)
             .add("sweeps", run.sweeps)
             .add("pace", run.imported_from.empty() ? std::optional(run.sampling) : std::nullopt)
             .add("complete", run.complete)
             .add_unless("own_kernels", run.user_kernels)
             .add_unless("imported_from", run.imported_from)
             .add_unless("tool_version", run.tool_version)
             .add_unless("table_unit", run.table_options.unit)
             .add_unless("table_columns", run.table_options.columns)
             .add_unless("remarks", run.remarks)
             .add_unless("x_axis", run.x_axis)
             .add("points", to_json(run.points, Layout::line_each))
             .finish()
             .text +
         '\n';
}

Run run_from_json(std::string_view text) {
  std::optional<Run> run = read_by_lines(text);
  return run ? std::move(*run) : read_whole(text);
}

void save_run(const Run& run, const std::string& path) {
  const Packing packing = packing_of(path);
  const std::string text = packing == Packing::csv ? runs_to_csv({&run, 1}) : run_to_json(run);
  write_file(path, packing == Packing::gzip ? gzip(text) : text);
}

void require_savable(const std::string& path) {
  packing_of(path);
  require_writable(path);
}

}  // namespace wf
