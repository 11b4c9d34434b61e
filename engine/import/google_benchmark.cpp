// Google Benchmark's JSON and CSV. A benchmark's repetitions and aggregates become one point.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "engine/import/cells.hpp"
#include "engine/import/imported_run.hpp"
#include "engine/import/importers.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// One entry of "benchmarks".
struct Entry {
  std::string name;       // without an aggregate's suffix
  std::string aggregate;  // empty for a repetition
  std::optional<uint64_t> index;
  std::optional<uint64_t> repetitions;
  Status status = Status::ok;
  std::string note;
  std::optional<double> time;  // in seconds, but a fraction for "cv"
  std::optional<double> cpu_time;
  std::optional<double> bytes_per_s;
  std::optional<double> items_per_s;
};

struct Group {
  std::string name;
  std::vector<Entry> repetitions;
  std::map<std::string, Entry> aggregates;
};

/// The oldest files name no unit, and have only nanoseconds.
void convert_times(Entry& entry, std::string_view unit) {
  const std::vector<std::string_view> units = {"ns", "us", "ms", "s"};
  constexpr std::array per_second = {1e9, 1e6, 1e3, 1.0};
  for (std::optional<double>* time : {&entry.time, &entry.cpu_time}) {
    if (*time && entry.aggregate != "cv") {
      **time /= per_second[unit.empty() ? 0 : index_of_id(unit, units, "time unit")];
    }
  }
}

/// Old files mark an aggregate by a suffix alone. A benchmark's own name may end the same way, but
/// then no standard deviation goes with it.
void split_suffix(Entry& entry, const std::set<std::string>& names) {
  const size_t cut = entry.name.rfind('_');
  if (cut == std::string::npos) {
    return;
  }
  const std::string stem = entry.name.substr(0, cut);
  const std::string suffix = entry.name.substr(cut + 1);
  const bool statistic =
      suffix == "mean" || suffix == "median" || suffix == "stddev" || suffix == "cv";
  const bool has_family =
      names.contains(stem) || (names.contains(stem + "_mean") && names.contains(stem + "_stddev"));
  if (suffix == "BigO" || suffix == "RMS" || (statistic && has_family)) {
    entry.name = stem;
    entry.aggregate = suffix;
  }
}

void read_name(Json row, const std::set<std::string>& names, Entry& entry) {
  entry.name = row["name"].text();
  row.read("aggregate_name", entry.aggregate);
  const auto type = row.find("run_type");
  if (!entry.aggregate.empty() && entry.name.ends_with("_" + entry.aggregate)) {
    entry.name.resize(entry.name.size() - entry.aggregate.size() - 1);
  } else if (entry.aggregate.empty() && (!type || type->text() == "aggregate")) {
    split_suffix(entry, names);
  }
}

Entry entry_of(Json row, const std::set<std::string>& names) {
  Entry entry;
  read_name(row, names, entry);
  for (const auto& [key, field] :
       {std::pair{"repetition_index", &entry.index}, {"repetitions", &entry.repetitions}}) {
    if (const auto member = row.find(key)) {
      *field = member->count();
    }
  }
  const auto is_set = [&](const char* key) { return row.find(key) && row[key].flag(); };
  if (is_set("error_occurred") || is_set("skipped")) {
    entry.status = is_set("error_occurred") ? Status::failed : Status::skipped;
    row.read(entry.status == Status::failed ? "error_message" : "skip_message", entry.note);
    return entry;
  }
  row.read("label", entry.note);
  row.read("real_time", entry.time);
  row.read("cpu_time", entry.cpu_time);
  std::string unit;
  row.read("time_unit", unit);
  convert_times(entry, unit);
  row.read("bytes_per_second", entry.bytes_per_s);
  row.read("items_per_second", entry.items_per_s);
  return entry;
}

std::vector<Entry> entries_in(const std::vector<Json>& rows) {
  std::vector<Entry> entries;
  std::set<std::string> names;
  for (const Json row : rows) {
    if (const auto name = row.is_object() ? row.find("name") : std::nullopt;
        name && name->is_text()) {
      names.insert(name->text());
    }
  }
  for (const Json row : rows) {
    try {
      entries.push_back(entry_of(row, names));
    } catch (const InputError& error) {
      throw InputError(fmt::format("benchmark {}: {}", entries.size() + 1, error.what()));
    }
  }
  return entries;
}

Entry entry_in_row(const Sheet& sheet, const std::set<std::string>& names) {
  const auto text = [&](const char* name) { return sheet.text(sheet.column(name)); };
  const auto number = [&](const char* name) { return sheet.number(sheet.column(name)); };
  Entry entry{.name = text("name")};
  split_suffix(entry, names);
  if (!text("error_message").empty() || lower_case(text("error_occurred")) == "true") {
    entry.status = lower_case(text("error_occurred")) == "true" ? Status::failed : Status::skipped;
    entry.note = text("error_message");
    return entry;
  }
  // Most versions scale the cv as if it were a time, so the standard deviation is used.
  if (entry.aggregate == "BigO" || entry.aggregate == "RMS" || entry.aggregate == "cv") {
    return entry;
  }
  if (!entry.aggregate.empty()) {
    entry.repetitions = sheet.count(sheet.column("iterations"));
  }
  entry.note = text("label");
  entry.time = number("real_time");
  entry.cpu_time = number("cpu_time");
  entry.bytes_per_s = number("bytes_per_second");
  entry.items_per_s = number("items_per_second");
  try {
    convert_times(entry, text("time_unit"));
  } catch (const InputError&) {
    sheet.refuse(sheet.column("time_unit"), "not ns, us, ms or s");
  }
  return entry;
}

bool has_setting(const std::string& name, const std::string& setting) {
  return (name + "/").find("/" + setting + "/") != std::string::npos;
}

/// Unless a benchmark asks otherwise, the library divides by CPU time, little of which is spent
/// while a thread waits for the GPU. True if that mattered.
bool put_rates_by_real_time(Entry& entry) {
  constexpr double negligible = 0.01;
  if (has_setting(entry.name, "manual_time") || has_setting(entry.name, "real_time") ||
      entry.aggregate == "stddev" || entry.aggregate == "cv" || !if_real(entry.time) ||
      !if_real(entry.cpu_time) || std::abs(*entry.cpu_time / *entry.time - 1) < negligible) {
    return false;
  }
  for (std::optional<double>* rate : {&entry.bytes_per_s, &entry.items_per_s}) {
    if (*rate) {
      **rate *= *entry.cpu_time / *entry.time;
    }
  }
  return entry.bytes_per_s || entry.items_per_s;
}

/// Where repetitions have no number, they are the neighbours of one name. The same name further on
/// was registered twice.
std::vector<Group> groups_of(std::vector<Entry> entries) {
  std::vector<Group> groups;
  std::map<std::string, size_t> latest;
  for (Entry& entry : entries) {
    const auto known = latest.find(entry.name);
    bool joins = known != latest.end();
    if (joins && !entry.aggregate.empty()) {
      joins = !groups[known->second].aggregates.contains(entry.aggregate);
    } else if (joins) {
      joins = entry.index ? entry.index > 0U
                          : known->second + 1 == groups.size() && groups.back().aggregates.empty();
    }
    if (!joins) {
      latest[entry.name] = groups.size();
      groups.push_back({.name = entry.name});
    }
    Group& group = groups[latest[entry.name]];
    if (entry.aggregate.empty()) {
      group.repetitions.push_back(std::move(entry));
    } else {
      group.aggregates.emplace(entry.aggregate, entry);
    }
  }
  return groups;
}

bool is_setting(std::string_view part) {
  constexpr std::array settings = {"iterations", "repeats",      "min_time",   "min_warmup_time",
                                   "real_time",  "process_time", "manual_time"};
  return std::ranges::find(settings, part.substr(0, part.find(':'))) != settings.end();
}

/// Takes "BM_sum<float>/cached/1024/block:256/repeats:3" apart. The settings go to the note.
ImportedRow row_named(std::string_view name) {
  ImportedRow row;
  size_t arguments = 0;
  for (const std::string_view part : split(name, '/')) {
    const size_t colon = part.rfind(':');
    const bool first = row.name.empty();
    if (!first && is_setting(part)) {
      append(row.note, ", ", part == "manual_time" ? "" : part);
    } else if (!first && whole_text_as<int64_t>(part)) {
      row.coordinates.push_back({argument_axis(++arguments), std::string(part)});
    } else if (!first && colon != std::string_view::npos && colon > 0 && colon == part.find(':')) {
      ++arguments;
      row.coordinates.push_back(
          {std::string(part.substr(0, colon)), std::string(part.substr(colon + 1))});
    } else {
      append(row.name, "/", part);
    }
  }
  return row;
}

std::vector<double> figures_of(const Group& group, std::optional<double> Entry::* field) {
  std::vector<double> figures;
  for (const Entry& entry : group.repetitions) {
    if (if_real(entry.time) && if_real(entry.*field)) {
      figures.push_back(*(entry.*field));
    }
  }
  return figures;
}

std::optional<Summary> from_repetitions(const Group& group, ImportedRow& row) {
  const std::vector<double> times = figures_of(group, &Entry::time);
  if (times.empty()) {
    return std::nullopt;
  }
  for (const auto& [field, rate] : {std::pair{&Entry::bytes_per_s, &row.bytes_per_s},
                                    {&Entry::items_per_s, &row.items_per_s}}) {
    if (const std::vector<double> rates = figures_of(group, field); !rates.empty()) {
      *rate = summarise(rates).seconds;
    }
  }
  if (const size_t lost = group.repetitions.size() - times.size()) {
    append(row.note, "; ",
           fmt::format("{} of {} repetitions gave no time", lost, group.repetitions.size()));
  }
  // A lone row is the mean of its iterations, and says nothing of their spread.
  return times.size() > 1 ? summarise(times)
                          : Summary{.seconds = times[0], .is_mean = true, .count = 1};
}

std::optional<Summary> from_aggregates(const Group& group, ImportedRow& row) {
  const auto time_of = [&](const char* aggregate) {
    const auto found = group.aggregates.find(aggregate);
    return found == group.aggregates.end() ? std::nullopt : found->second.time;
  };
  const bool has_median = if_real(time_of("median")).has_value();
  const auto mean = if_real(time_of("mean"));
  if (!has_median && !mean) {
    return std::nullopt;
  }
  const Entry& centre = group.aggregates.at(has_median ? "median" : "mean");
  row.bytes_per_s = centre.bytes_per_s;
  row.items_per_s = centre.items_per_s;
  Summary summary{.seconds = *centre.time,
                  .is_mean = !has_median,
                  .deviation = if_finite(time_of("cv")),
                  .count = centre.repetitions > 0U ? centre.repetitions : std::nullopt};
  if (!summary.deviation && mean && time_of("stddev")) {
    summary.deviation = if_finite(*time_of("stddev") / *mean);
  }
  return summary;
}

ImportedRow row_of(const Group& group) {
  ImportedRow row = row_named(group.name);
  std::optional<Summary> time = from_repetitions(group, row);
  time = time ? time : from_aggregates(group, row);
  const auto telling = std::ranges::find_if(group.repetitions, [&](const Entry& entry) {
    return (entry.status == Status::ok) == time.has_value();
  });
  if (telling != group.repetitions.end()) {
    row.status = telling->status;
    row.note = time ? row.note : "";
    append(row.note, "; ", telling->note);
  }
  // A manual time is the program's own, on a GPU most often from events. It is no wall clock.
  (has_setting(group.name, "manual_time") ? row.device_time : row.call_time) = std::move(time);
  return row;
}

Run run_of(std::vector<Entry> entries) {
  const size_t fits = std::erase_if(
      entries, [](const Entry& e) { return e.aggregate == "BigO" || e.aggregate == "RMS"; });
  bool rescaled = false;
  for (Entry& entry : entries) {
    rescaled = put_rates_by_real_time(entry) || rescaled;
  }
  std::vector<ImportedRow> rows;
  for (const Group& group : groups_of(std::move(entries))) {
    rows.push_back(row_of(group));
  }
  Run run = imported_run(Tool::google_benchmark, std::move(rows), {});
  if (fits > 0) {
    remark(run, "The rows of complexity fits (BigO and RMS) have no time, and are left out.");
  }
  if (rescaled) {
    remark(run,
           "The file's rates are per second of CPU time; they are shown per second of real time, "
           "as UseRealTime() would give them.");
  }
  return run;
}

bool is_google_header(const std::vector<std::string>& names) {
  return std::ranges::all_of(std::array{"name", "real_time", "time_unit"},
                             [&](const char* name) { return std::ranges::count(names, name) > 0; });
}

bool is_google_figure(std::string_view name) {
  return name.ends_with("_time") || name.ends_with("_per_second");
}

}  // namespace

const SheetKind google_benchmark_sheet = {is_google_header, is_google_figure};

Run read_google_benchmark_csv(Sheet& sheet) {
  std::set<std::string> names;
  for (size_t rows = 0; sheet.next();) {
    require_room(rows++);
    names.insert(sheet.text(sheet.column("name")));
  }
  std::vector<Entry> entries;
  for (sheet.rewind(); sheet.next();) {
    entries.push_back(entry_in_row(sheet, names));
  }
  Run run = run_of(std::move(entries));
  run.complete = !sheet.cut_short();
  for (const std::string& text : sheet.remarks()) {
    remark(run, text);
  }
  return run;
}

Run read_google_benchmark(Json root) {
  const std::vector<Json> items = root["benchmarks"].items();
  const auto context = root.find("context");
  if (!context && std::ranges::none_of(
                      items, [](Json row) { return row.is_object() && row.find("real_time"); })) {
    throw InputError("it lists benchmarks, but not as NVBench or Google Benchmark does");
  }
  Run run = run_of(entries_in(items));
  if (const auto date = context ? context->find("date") : std::nullopt) {
    run.date = date_in(date->text().substr(0, 10));
  }
  if (const auto version = context ? context->find("library_version") : std::nullopt) {
    run.tool_version = printable(to_text(version->value()));
  }
  return run;
}

}  // namespace wf
