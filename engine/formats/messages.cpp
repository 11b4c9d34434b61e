#include "engine/formats/messages.hpp"

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/formats/inspection_json.hpp"
#include "engine/formats/model_json.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr std::string_view inspect_id = "inspect";

JsonObject start(std::string_view kind) {
  JsonObject json;
  json.add("message", kind);
  return json;
}

JsonText encode(const message::Hello& hello) {
  return start("hello")
      .add("version", hello.version)
      .add("platform", hello.engine.platform)
      .add("cards", hello.engine.gpus)
      .add_unless("no_gpu", hello.engine.no_gpu)
      .add_unless("no_managed", hello.engine.no_managed)
      .finish();
}

JsonText encode(const message::Working& working) {
  return start("working")
      .add("index", working.index)
      .add_unless("launching", working.launching)
      .finish();
}

JsonText encode(const message::Point& point) {
  return start("point").add("index", point.index).add("point", point.measurement).finish();
}

JsonText encode(const message::Inspected& inspected) {
  return start("inspected").add("inspection", inspected.inspection).finish();
}

JsonText encode(const message::Done& /*done*/) {
  return start("done").finish();
}

JsonText encode(const message::ContextLost& /*lost*/) {
  return start("spoiled").finish();
}

JsonText encode(const message::Refused& refused) {
  return start("refused").add("reason", refused.reason).finish();
}

message::Hello read_hello(Json json) {
  message::Hello hello{.version = json["version"].count()};
  if (hello.version == pipe_version) {
    hello.engine.platform = read_platform(json["platform"]);
    hello.engine.gpus = read_list(json, "cards", read_gpu);
    json.read("no_gpu", hello.engine.no_gpu);
    json.read("no_managed", hello.engine.no_managed);
  }
  return hello;
}

InspectRequest read_inspect_request(Json json) {
  InspectRequest inspect_request{.kernel = read_user_kernel(json["kernel"])};
  json.read("op", inspect_request.requested.op);
  json.read("type", inspect_request.requested.type);
  json.read("accumulate", inspect_request.requested.accumulate);
  json.read("block", inspect_request.requested.block);
  return inspect_request;
}

}  // namespace

std::string to_line(const Job& job) {
  return JsonObject()
      .add("request", job.task)
      .add("device", job.device)
      .add("pace", job.sampling)
      .add_unless("own_kernels", job.user_kernels)
      .add("cases", job.cases)
      .finish()
      .text;
}

std::string to_line(const InspectRequest& inspect_request) {
  const RequestedCase& requested = inspect_request.requested;
  return JsonObject()
      .add("request", inspect_id)
      .add("op", requested.op)
      .add("type", requested.type)
      .add("accumulate", requested.accumulate)
      .add("block", requested.block)
      .add("kernel", inspect_request.kernel)
      .finish()
      .text;
}

std::string to_line(const Message& message) {
  return std::visit([](const auto& held) { return encode(held).text; }, message);
}

Request read_request(std::string_view line) {
  Job job;
  const JsonDocument document(line, "cases", [&](Json json) {
    if (job.cases.size() == max_points_per_sweep) {
      throw InputError(fmt::format("a job has at most {} cases", max_points_per_sweep));
    }
    job.cases.push_back(read_case(json));
  });
  const Json json = document.root();
  if (json["request"].text() == inspect_id) {
    return read_inspect_request(json);
  }
  job.task = json["request"].id<Task>();
  json["cases"].items();  // its items were streamed, but it must be there and be a list
  json.read("device", job.device);
  if (const auto sampling = json.find("pace")) {
    job.sampling = read_sampling_limits(*sampling);
  }
  job.user_kernels = read_list(json, "own_kernels", read_user_kernel);
  for (const UserKernel& kernel : job.user_kernels) {
    if (find_kernel(kernel.id) != nullptr) {
      throw InputError(fmt::format("{} is the id of a built-in kernel", quote(kernel.id)));
    }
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
    message::Working working{json["index"].count()};
    json.read("launching", working.launching);
    return working;
  }
  if (kind == "point") {
    return message::Point{json["index"].count(), read_measurement(json["point"])};
  }
  if (kind == "inspected") {
    return message::Inspected{read_inspection(json["inspection"])};
  }
  if (kind == "done") {
    return message::Done{};
  }
  if (kind == "spoiled") {
    return message::ContextLost{};
  }
  if (kind == "refused") {
    return message::Refused{json["reason"].text()};
  }
  return std::nullopt;
}

}  // namespace wf
