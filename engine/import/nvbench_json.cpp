// NVBench's JSON: the versioned layout, and the one before it, which keys everything by name.
#include <array>

#include <fmt/core.h>

#include "engine/import/imported_run.hpp"
#include "engine/import/importers.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// A state's figures by their tags.
class Summaries {
 public:
  explicit Summaries(Json state) {
    const auto all = state.find("summaries");
    if (all && all->is_object()) {
      add_legacy(*all);
    } else if (all) {
      for (const Json summary : all->items()) {
        add(summary);
      }
    }
  }

  std::optional<double> number(const std::string& tag) const {
    const auto found = values_.find(tag);
    if (found == values_.end()) {
      return std::nullopt;
    }
    const Json value = found->second;
    const auto number = value.is_text() ? whole_text_as<double>(value.text()) : value.number();
    if (!number) {
      throw InputError(fmt::format("{} must be a number, not {}", quote(tag), quote(value.text())));
    }
    return number;
  }

  /// `kind` is "cold", "batch" or "cpu_only", and `clock` is "gpu" or "cpu".
  std::optional<Summary> time(std::string_view kind, std::string_view clock) const {
    const std::string stem = fmt::format("nv/{}/time/{}/", kind, clock);
    const auto median = if_real(number(stem + "median"));
    const auto seconds = median ? median : if_real(number(stem + "mean"));
    if (!seconds) {
      return std::nullopt;
    }
    Summary summary{.seconds = *seconds,
                    .is_mean = !median,
                    .deviation = if_finite(number(stem + "stdev/relative"))};
    const auto lower = if_real(number(stem + "q1"));
    const auto upper = if_real(number(stem + "q3"));
    if (median && lower && upper && *lower <= *median && *median <= *upper) {
      summary.quartiles = {*lower, *upper};
    }
    if (const auto count = number(fmt::format("nv/{}/sample_size", kind));
        count >= 1.0 && count < 0x1p53) {
      summary.count = static_cast<uint64_t>(*count);
    }
    return summary;
  }

 private:
  void add(Json summary) {
    const auto data = summary.find("data");
    for (const Json entry : data ? data->items() : std::vector<Json>()) {
      if (const auto value = entry.find("value"); value && entry["name"].text() == "value") {
        values_.emplace(summary["tag"].text(), *value);
      }
    }
  }

  void add_legacy(Json all) {
    constexpr std::array<std::pair<const char*, const char*>, 9> tags = {
        {{"Number of Samples (Cold)", "nv/cold/sample_size"},
         {"Average CPU Time (Cold)", "nv/cold/time/cpu/mean"},
         {"CPU Relative Standard Deviation (Cold)", "nv/cold/time/cpu/stdev/relative"},
         {"Average GPU Time (Cold)", "nv/cold/time/gpu/mean"},
         {"GPU Relative Standard Deviation (Cold)", "nv/cold/time/gpu/stdev/relative"},
         {"Element Throughput", "nv/cold/bw/item_rate"},
         {"Average Global Memory Throughput", "nv/cold/bw/global/bytes_per_second"},
         {"Average GPU Time (Batch)", "nv/batch/time/gpu/mean"},
         {"Number of Samples (Batch)", "nv/batch/sample_size"}}};
    for (const auto& [name, tag] : tags) {
      const auto summary = all.find(name);
      if (const auto value = summary ? (*summary)["value"].find("value") : std::nullopt) {
        values_.emplace(tag, *value);
      }
    }
  }

  std::map<std::string, Json> values_;
};

std::vector<Json> entries_of(std::optional<Json> collection) {
  if (!collection) {
    return {};
  }
  return collection->is_object() ? collection->members() : collection->items();
}

std::vector<Coordinate> coordinates_in(Json state) {
  const auto all = state.find("axis_values");
  std::vector<Coordinate> coordinates;
  for (const Json entry : entries_of(all)) {
    coordinates.push_back({all->is_object() ? std::string(entry.name()) : entry["name"].text(),
                           to_text(entry["value"].value())});
  }
  return coordinates;
}

void read_figures(const Summaries& summaries, ImportedRow& row) {
  std::string kind = "cold";
  row.device_time = summaries.time(kind, "gpu");
  row.call_time = summaries.time(kind, "cpu");
  if (!row.device_time && !row.call_time) {
    kind = "cpu_only";
    row.call_time = summaries.time(kind, "cpu");
  }
  if (!row.device_time && !row.call_time) {
    kind = "batch";
    row.device_time = summaries.time(kind, "gpu");
    if (row.device_time) {
      // Launches back to back find the cache warm, so they must not match cold ones.
      row.coordinates.push_back({"Timing", "batch"});
    }
  }
  row.bytes_per_s = summaries.number("nv/" + kind + "/bw/global/bytes_per_second");
  row.items_per_s = summaries.number("nv/" + kind + "/bw/item_rate");
}

ImportedRow row_of(const std::string& name, Json state) {
  ImportedRow row{.name = name, .coordinates = coordinates_in(state)};
  state.read("device", row.device);
  bool skipped = false;
  state.read("is_skipped", skipped);
  if (skipped) {
    state.read("skip_reason", row.note);
    // NVBench skips a state whose code throws.
    row.status = row.note.starts_with("Unexpected error") ? Status::failed : Status::skipped;
  } else {
    read_figures(Summaries(state), row);
  }
  normalise_nvbench_axes(row.coordinates);
  return row;
}

std::map<uint64_t, GpuInfo> gpus_in(Json root) {
  std::map<uint64_t, GpuInfo> gpus;
  for (const Json device : entries_of(root.find("devices"))) {
    GpuInfo& gpu = gpus[device["id"].count()];
    device.read("name", gpu.name);
    device.read("sm_version", gpu.compute_capability);
    gpu.compute_capability /= 10;
    device.read("number_of_sms", gpu.multiprocessors);
    device.read("global_memory_size", gpu.memory_bytes);
    device.read("l2_cache_size", gpu.l2_bytes);
    device.read_amount("global_memory_bus_bandwidth", gpu.peak_gb_s);
    gpu.peak_gb_s /= 1e9;
  }
  return gpus;
}

/// The program's name without its folder.
std::string program_in(Json root) {
  const auto meta = root.find("meta");
  const std::vector<Json> words = entries_of(meta ? meta->find("argv") : std::nullopt);
  const std::string path = words.empty() ? "" : words[0].text();
  return path.substr(path.find_last_of("/\\") + 1);
}

std::optional<Json> version_in(Json root, const char* of, const char* part) {
  std::optional<Json> member = root;
  for (const char* key : {"meta", "version", of, part}) {
    member = member ? member->find(key) : std::nullopt;
  }
  return member;
}

void require_known_version(Json root) {
  const auto member = version_in(root, "json", "major");
  if (member && member->count() > 1) {
    throw InputError(fmt::format(
        "it has version {} of NVBench's JSON, and Warpfold reads version 1", member->count()));
  }
}

}  // namespace

Run read_nvbench(Json root) {
  require_known_version(root);
  const std::string program = program_in(root);
  std::vector<ImportedRow> rows;
  for (const Json benchmark : root["benchmarks"].items()) {
    std::string name = benchmark["name"].text();
    // CUB has a program for each algorithm, and calls the benchmark in nearly all of them this.
    name = name == "base" && !program.empty() ? program : name;
    size_t number = 0;
    for (const Json state : entries_of(benchmark.find("states"))) {
      try {
        ++number;
        rows.push_back(row_of(name, state));
      } catch (const InputError& error) {
        throw InputError(fmt::format("state {} of {}: {}", number, quote(name), error.what()));
      }
    }
  }
  Run run = imported_run(Tool::nvbench, std::move(rows), gpus_in(root));
  // Its version number seldom changes, so the commit tells more.
  for (const char* part : {"string", "git_version"}) {
    const auto version = version_in(root, "nvbench", part);
    append(run.tool_version, " ", version && version->is_text() ? printable(version->text()) : "");
  }
  return run;
}

}  // namespace wf
