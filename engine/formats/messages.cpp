#include "engine/formats/messages.hpp"

#include <fmt/core.h>

#include "engine/formats/model_json.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/limits.hpp"

namespace wf {
namespace {

JsonObject start(std::string_view kind) {
  JsonObject json;
  json.add("message", kind);
  return json;
}

JsonText encode(const message::Hello& hello) {
  return start("hello")
      .add("version", hello.version)
      .add("platform", hello.engine.platform)
      .add("cards", hello.engine.cards)
      .add_unless("no_gpu", hello.engine.no_gpu)
      .add_unless("no_managed", hello.engine.no_managed)
      .finish();
}

JsonText encode(const message::Working& working) {
  return start("working").add("index", working.index).finish();
}

JsonText encode(const message::Point& point) {
  return start("point").add("index", point.index).add("point", point.measurement).finish();
}

JsonText encode(const message::Done& /*done*/) {
  return start("done").finish();
}

JsonText encode(const message::Spoiled& /*spoiled*/) {
  return start("spoiled").finish();
}

JsonText encode(const message::Refused& refused) {
  return start("refused").add("reason", refused.reason).finish();
}

message::Hello read_hello(Json json) {
  message::Hello hello{.version = json["version"].count()};
  if (hello.version == pipe_version) {
    hello.engine.platform = read_platform(json["platform"]);
    hello.engine.cards = read_list(json, "cards", read_card);
    json.read("no_gpu", hello.engine.no_gpu);
    json.read("no_managed", hello.engine.no_managed);
  }
  return hello;
}

}  // namespace

std::string to_line(const Job& job) {
  return JsonObject()
      .add("request", job.task)
      .add("device", job.device)
      .add("pace", job.pace)
      .add("cases", job.cases)
      .finish()
      .text;
}

std::string to_line(const Message& message) {
  return std::visit([](const auto& held) { return encode(held).text; }, message);
}

Job read_job(std::string_view line) {
  Job job;
  const JsonDocument document(line, "cases", [&](Json json) {
    if (job.cases.size() == max_points_per_sweep) {
      throw InputError(fmt::format("a job has at most {} cases", max_points_per_sweep));
    }
    job.cases.push_back(read_case(json));
  });
  const Json json = document.root();
  job.task = json["request"].id<Task>();
  json["cases"].items();  // its items were streamed, but it must be there and be a list
  json.read("device", job.device);
  if (const auto pace = json.find("pace")) {
    job.pace = read_pace(*pace);
  }
  return job;
}

std::optional<Message> read_message(std::string_view line) {
  if (!line.starts_with(R"({"message":)")) {
    return std::nullopt;
  }
  const JsonDocument document(line);
  const Json json = document.root();
  const std::string& kind = json["message"].text();
  if (kind == "hello") {
    return read_hello(json);
  }
  if (kind == "working") {
    return message::Working{json["index"].count()};
  }
  if (kind == "point") {
    return message::Point{json["index"].count(), read_measurement(json["point"])};
  }
  if (kind == "done") {
    return message::Done{};
  }
  if (kind == "spoiled") {
    return message::Spoiled{};
  }
  if (kind == "refused") {
    return message::Refused{json["reason"].text()};
  }
  return std::nullopt;
}

}  // namespace wf
