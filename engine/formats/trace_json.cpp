#include "engine/formats/trace_json.hpp"

#include <cmath>

#include <fmt/core.h>

#include "engine/core/operations.hpp"
#include "engine/formats/model_json.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {

template <>
inline constexpr auto json_members<ThreadId> =
    std::tuple{JsonMember{"block", &ThreadId::block, Presence::required},
               JsonMember{"thread", &ThreadId::thread, Presence::required}};

template <>
inline constexpr auto json_members<Fault> =
    std::tuple{JsonMember{"kind", &Fault::kind, Presence::required},
               JsonMember{"line", &Fault::line, Presence::required},
               JsonMember{"other_line", &Fault::other_line, Presence::required},
               JsonMember{"launch", &Fault::launch, Presence::required},
               JsonMember{"threads", &Fault::threads, Presence::required},
               JsonMember{"address", &Fault::address, Presence::required},
               JsonMember{"occurrences", &Fault::occurrences, Presence::required},
               JsonMember{"message", &Fault::message, Presence::required}};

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

/// An output of minmax, "[1 5]", is a list of two.
JsonText output_json(const std::string& text) {
  const size_t space = text.find(' ');
  return space == std::string::npos
             ? result_json(text)
             : JsonText{
                   fmt::format("[{}, {}]", result_json(text.substr(1, space - 1)).text,
                               result_json(text.substr(space + 1, text.size() - space - 2)).text)};
}

JsonText line_json(const LineCounts& line) {
  return to_json(line.counts, JsonObject().add("line", line.line));
}

JsonText launch_json(const LaunchTrace& launch) {
  JsonObject object;
  object.add("entry", launch.entry).add("blocks", launch.blocks).add("threads", launch.threads);
  for (const CountField& field : count_fields()) {
    object.add(field.id, launch.counts.*field.member);
  }
  return object.add("lines", json_list(launch.lines, line_json, Layout::line_each)).finish();
}

LaunchTrace read_launch(Json json) {
  LaunchTrace launch{.entry = json["entry"].text(),
                     .blocks = json["blocks"].as<uint32_t>(),
                     .threads = static_cast<uint32_t>(json["threads"].count(1024)),
                     .counts = json.as<Counts>()};
  for (const Json line : json["lines"].items()) {
    launch.lines.push_back({line["line"].as<int>(), line.as<Counts>()});
  }
  return launch;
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
      .add_unless("shape", trace.shape)
      .add_unless("segments", trace.segments);
  if (!trace.shape.empty()) {
    object.add("axis", trace.axis);
  }
  object.add("outputs", trace.outputs)
      .add("result", result_json(trace.result))
      .add("results", json_list(trace.results, output_json))
      .add("expected", result_json(trace.expected))
      .add("correct", trace.correct)
      .add_unless("unsupported", trace.unsupported)
      .add("summary", fault_summary(trace))
      .add("notes", trace.notes)
      .add("faults", to_json(trace.faults, Layout::line_each))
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
  root.read("shape", trace.shape);
  root.read("axis", trace.axis);
  root.read("segments", trace.segments);
  root.read("outputs", trace.outputs);
  if (const std::optional<Json> results = root.find("results")) {
    const auto text_of = [](Json number) { return to_text(number.as<Value>()); };
    for (const Json output : results->items()) {
      trace.results.push_back(trace.op == id_of(Op::minmax)
                                  ? "[" + join(output.items(), " ", text_of) + "]"
                                  : text_of(output));
    }
  }
  trace.notes = root["notes"].as<std::vector<std::string>>();
  trace.faults = root["faults"].as<std::vector<Fault>>();
  for (const Json launch : root["launches"].items()) {
    trace.launches.push_back(read_launch(launch));
  }
  if (const std::optional<Json> recording = root.find("recording")) {
    trace.recording = read_recording(*recording, std::move(steps), trace.launches);
  }
  return trace;
}

}  // namespace wf
