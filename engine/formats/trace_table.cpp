#include "engine/formats/trace_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/formats/trace_json.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr size_t source_columns = 56;

struct Column {
  std::string_view heading;
  uint64_t Counts::* member;
};

constexpr auto columns = std::to_array<Column>({
    {"divergent", &Counts::divergent_branches},
    {"sh_load", &Counts::shared_load_wavefronts},
    {"sh_store", &Counts::shared_store_wavefronts},
    {"conflicts", &Counts::bank_conflicts},
    {"sh_atomic", &Counts::shared_atomics},
    {"gl_load", &Counts::global_load_requests},
    {"sectors", &Counts::global_load_sectors},
    {"gl_store", &Counts::global_store_requests},
    {"gl_atomic", &Counts::global_atomics},
    {"shuffles", &Counts::shuffles},
    {"barriers", &Counts::barriers},
});

constexpr std::string_view legend =
    "lanes: active, on average. divergent: branches. sh_load, sh_store: shared-memory wavefronts.\n"
    "gl_load, gl_store: global requests. sectors: of 32 bytes, loaded. All count once a warp.\n";

std::string source_line(const std::vector<std::string_view>& lines, int number) {
  if (number < 1 || static_cast<size_t>(number) > lines.size()) {
    return {};
  }
  const std::string_view line = lines[number - 1];
  size_t length = std::min(line.size(), source_columns);
  while (length < line.size() && continues_character(line[length])) {
    ++length;
  }
  return std::string(line.substr(0, length)) + (length < line.size() ? "..." : "");
}

Row counts_row(Value label, const Counts& counts, std::string source) {
  Row row = {std::move(label), counts.instructions,
             fmt::format("{:.1f}", mean_active_lanes(counts))};
  for (const Column& column : columns) {
    Value& cell = row.emplace_back();
    if (counts.*column.member != 0) {
      cell = counts.*column.member;
    }
  }
  row.emplace_back(std::move(source));
  return row;
}

std::string launch_report(const LaunchTrace& launch, const std::vector<std::string_view>& source) {
  Table table{.columns = {"line", "instructions", "lanes"}};
  for (const Column& column : columns) {
    table.columns.emplace_back(column.heading);
  }
  table.columns.emplace_back("source");
  for (const LineCounts& line : launch.lines) {
    table.rows.push_back(
        counts_row(int64_t{line.line}, line.counts, source_line(source, line.line)));
  }
  table.rows.push_back(counts_row("all", launch.counts, ""));
  return render(table, Format::table);
}

std::string report(const Trace& trace) {
  std::string text = printable(fmt::format("{}, {} of {}, simulated", trace.kernel, trace.op,
                                           describe_elements(trace))) +
                     "\n";
  for (const std::string& note : trace.notes) {
    text += printable(note) + "\n";
  }
  const std::vector<std::string_view> source = split(trace.source, '\n');
  for (size_t i = 0; i < trace.launches.size(); ++i) {
    const LaunchTrace& launch = trace.launches[i];
    text += fmt::format("\nLaunch {}: {}, {} block{} of {} threads\n{}", i + 1,
                        printable(launch.entry), launch.blocks, launch.blocks == 1 ? "" : "s",
                        launch.threads, launch_report(launch, source));
  }
  if (!trace.launches.empty()) {
    text += fmt::format("\n{}", legend);
  }
  return text + "\n" + trace_verdict(trace);
}

void add_count_rows(const Trace& trace, Table& table) {
  uint64_t number = 0;
  for (const LaunchTrace& launch : trace.launches) {
    for (const LineCounts& line : launch.lines) {
      Row& row = table.rows.emplace_back(Row{trace.kernel, trace.op, trace.type, trace.n, number,
                                             launch.entry, uint64_t{launch.blocks},
                                             uint64_t{launch.threads}, int64_t{line.line}});
      for (const CountField& field : count_fields()) {
        row.emplace_back(line.counts.*field.member);
      }
    }
    ++number;
  }
}

Table count_table(std::span<const Trace> traces) {
  Table table{
      .columns = {"kernel", "op", "type", "n", "launch", "entry", "blocks", "threads", "line"}};
  for (const CountField& field : count_fields()) {
    table.columns.emplace_back(field.id);
  }
  for (const Trace& trace : traces) {
    add_count_rows(trace, table);
  }
  return table;
}

}  // namespace

std::string trace_verdict(const Trace& trace) {
  std::string text;
  if (!trace.unsupported.empty()) {
    text = fmt::format("The simulator cannot run {}: {}.", trace.kernel, trace.unsupported);
  } else if (trace.result.empty()) {
    text = "No result: a fault ended the run.";
  } else {
    text = fmt::format("Result {}, expected {}: {}.", trace.result, trace.expected,
                       trace.correct ? "right" : "WRONG");
  }
  text = fmt::format("{}\n{}\n", printable(text), fault_summary(trace));
  for (const Fault& fault : trace.faults) {
    text += fmt::format("  {}, launch {}{}. {}\n", id_of(fault.kind), fault.launch + 1,
                        fault.occurrences > 1 ? fmt::format(", {} times", fault.occurrences) : "",
                        printable(fault.message));
  }
  return text;
}

std::string render_traces(std::span<const Trace> traces, Format format) {
  if (format == Format::csv) {
    return render(count_table(traces), format);
  }
  if (format == Format::table) {
    return join(traces, "\n\n", report);
  }
  return traces.size() == 1 ? trace_to_json(traces[0])
                            : "[\n" + join(traces, ",\n", trace_to_json) + "]\n";
}

}  // namespace wf
