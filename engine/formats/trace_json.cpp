#include "engine/formats/trace_json.hpp"

#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "engine/formats/recording_json.hpp"
#include "engine/json/json_reader.hpp"
#include "engine/json/json_writer.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr std::string_view trace_format = "warpfold-trace";
constexpr uint64_t format_version = 1;

/// A number stays one for scripts; "none", "nan" and a histogram's digest are strings.
JsonText result_json(const std::string& text) {
  if (text.empty()) {
    return {"null"};
  }
  const std::optional<double> number = whole_text_as<double>(text);
  return number && std::isfinite(*number) ? JsonText{text} : to_json(text);
}

JsonObject& add_counts(JsonObject& object, const Counts& counts) {
  for (const CountField& field : count_fields()) {
    object.add(field.id, counts.*field.member);
  }
  return object;
}

JsonText line_json(const LineCounts& line) {
  JsonObject object;
  return add_counts(object.add("line", line.line), line.counts).finish();
}

JsonText launch_json(const LaunchTrace& launch) {
  JsonObject object;
  object.add("entry", launch.entry).add("blocks", launch.blocks).add("threads", launch.threads);
  return add_counts(object, launch.counts)
      .add("lines", json_list(launch.lines, line_json, Layout::line_each))
      .finish();
}

JsonText fault_json(const Fault& fault) {
  const auto thread_json = [](const ThreadId& id) {
    return JsonObject().add("block", id.block).add("thread", id.thread).finish();
  };
  return JsonObject()
      .add("kind", fault_id(fault.kind))
      .add("line", fault.line)
      .add("other_line", fault.other_line)
      .add("launch", fault.launch)
      .add("threads", json_list(fault.threads, thread_json))
      .add("address", fault.address)
      .add("occurrences", fault.occurrences)
      .add("message", fault.message)
      .finish();
}

template <class Number>
Number read_number(Json json) {
  return static_cast<Number>(json.count(std::numeric_limits<Number>::max()));
}

Counts read_counts(Json json) {
  Counts counts;
  for (const CountField& field : count_fields()) {
    json.read(field.id, counts.*field.member);
  }
  return counts;
}

LaunchTrace read_launch(Json json) {
  LaunchTrace launch{.entry = json["entry"].text(),
                     .blocks = read_number<uint32_t>(json["blocks"]),
                     .threads = static_cast<uint32_t>(json["threads"].count(1024)),
                     .counts = read_counts(json)};
  for (const Json line : json["lines"].items()) {
    launch.lines.push_back({read_number<int>(line["line"]), read_counts(line)});
  }
  return launch;
}

Fault read_fault(Json json) {
  const std::optional<FaultKind> kind = find_fault_kind(json["kind"].text());
  if (!kind) {
    json["kind"].must_be("a kind of fault");
  }
  Fault fault{.kind = *kind,
              .line = read_number<int>(json["line"]),
              .other_line = read_number<int>(json["other_line"]),
              .launch = read_number<uint32_t>(json["launch"]),
              .address = json["address"].text(),
              .message = json["message"].text(),
              .occurrences = json["occurrences"].count()};
  for (const Json id : json["threads"].items()) {
    fault.threads.push_back(
        {read_number<uint32_t>(id["block"]), read_number<uint32_t>(id["thread"])});
  }
  return fault;
}

std::string read_result(Json root, std::string_view key) {
  Value value;
  root.read(key, value);
  return to_text(value);
}

}  // namespace

std::string trace_to_json(const Trace& trace) {
  JsonObject object(Layout::line_each);
  object.add("format", trace_format)
      .add("version", format_version)
      .add("kernel", trace.kernel)
      .add("op", trace.op)
      .add("type", trace.type)
      .add("n", trace.n)
      .add("result", result_json(trace.result))
      .add("expected", result_json(trace.expected))
      .add("correct", trace.correct)
      .add_unless("unsupported", trace.unsupported)
      .add("summary", fault_summary(trace))
      .add("notes", trace.notes)
      .add("faults", json_list(trace.faults, fault_json, Layout::line_each))
      .add("launches", json_list(trace.launches, launch_json, Layout::line_each))
      .add("source_name", trace.source_name)
      .add("source", trace.source);
  if (trace.recording) {
    object.add("recording", recording_json(*trace.recording))
        .add("steps", json_list(trace.recording->steps, step_json, Layout::line_each));
  }
  return object.finish().text + "\n";
}

Trace trace_from_json(std::string_view text) {
  std::vector<Step> steps;
  const JsonDocument document(text, "steps", [&](Json step) { steps.push_back(read_step(step)); });
  const Json root = document.root();
  if (root["format"].text() != trace_format) {
    root["format"].must_be(quote(trace_format));
  }
  if (root["version"].count() != format_version) {
    throw InputError(fmt::format("the trace is of version {}, and this program reads version {}",
                                 root["version"].count(), format_version));
  }
  Trace trace{.kernel = root["kernel"].text(),
              .op = root["op"].text(),
              .type = root["type"].text(),
              .n = root["n"].count(),
              .source_name = root["source_name"].text(),
              .source = root["source"].text(),
              .result = read_result(root, "result"),
              .expected = read_result(root, "expected"),
              .correct = root["correct"].flag()};
  root.read("unsupported", trace.unsupported);
  for (const Json note : root["notes"].items()) {
    trace.notes.push_back(note.text());
  }
  for (const Json fault : root["faults"].items()) {
    trace.faults.push_back(read_fault(fault));
  }
  for (const Json launch : root["launches"].items()) {
    trace.launches.push_back(read_launch(launch));
  }
  if (const std::optional<Json> recording = root.find("recording")) {
    trace.recording = read_recording(*recording, std::move(steps), trace.launches);
  }
  return trace;
}

}  // namespace wf
