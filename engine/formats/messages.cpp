#include "engine/formats/messages.hpp"

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/core/shape.hpp"
#include "engine/formats/model_json.hpp"
#include "engine/text/base64.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"

namespace wf {

template <>
inline constexpr auto json_members<Finding> =
    std::tuple{JsonMember{"severity", &Finding::severity, Presence::required},
               JsonMember{"line", &Finding::line, Presence::omitted},
               JsonMember{"text", &Finding::text, Presence::required},
               JsonMember{"n", &Finding::n, Presence::omitted},
               JsonMember{"values", &Finding::values, Presence::omitted},
               JsonMember{"grid", &Finding::grid, Presence::omitted},
               JsonMember{"width", &Finding::width, Presence::omitted}};

template <>
inline constexpr auto json_members<Coverage> =
    std::tuple{JsonMember{"multiple", &Coverage::multiple},
               JsonMember{"longest", &Coverage::longest, Presence::omitted},
               JsonMember{"powers_of_two", &Coverage::powers_of_two, Presence::omitted},
               JsonMember{"one_shape", &Coverage::one_shape, Presence::omitted}};

template <>
inline constexpr auto json_members<Inspection> =
    std::tuple{JsonMember{"soundness", &Inspection::soundness, Presence::required},
               JsonMember{"summary", &Inspection::summary},
               JsonMember{"launched", &Inspection::launched},
               JsonMember{"case", &Inspection::point, Presence::required},
               JsonMember{"findings", &Inspection::findings},
               JsonMember{"log", &Inspection::log},
               JsonMember{"ptx", &Inspection::ptx},
               JsonMember{"counts", &Inspection::counts},
               JsonMember{"coverage", &Inspection::coverage},
               JsonMember{"covered", &Inspection::covered},
               JsonMember{"architecture", &Inspection::architecture, Presence::omitted},
               JsonMember{"entries", &Inspection::entries, Presence::omitted},
               JsonMember{"missing_headers", &Inspection::missing_headers, Presence::omitted}};

template <>
inline constexpr auto json_members<EngineInfo> =
    std::tuple{JsonMember{"platform", &EngineInfo::platform, Presence::required},
               JsonMember{"cards", &EngineInfo::gpus},
               JsonMember{"no_gpu", &EngineInfo::no_gpu, Presence::omitted},
               JsonMember{"no_managed", &EngineInfo::no_managed, Presence::omitted}};

template <>
inline constexpr auto json_members<message::Working> =
    std::tuple{JsonMember{"index", &message::Working::index, Presence::required},
               JsonMember{"launching", &message::Working::launching, Presence::omitted}};

template <>
inline constexpr auto json_members<message::Point> =
    std::tuple{JsonMember{"index", &message::Point::index, Presence::required},
               JsonMember{"point", &message::Point::measurement, Presence::required}};

template <>
inline constexpr auto json_members<message::Inspected> =
    std::tuple{JsonMember{"inspection", &message::Inspected::inspection, Presence::required}};

template <>
inline constexpr auto json_members<message::Refused> =
    std::tuple{JsonMember{"reason", &message::Refused::reason, Presence::required}};

namespace {

constexpr std::string_view inspect_id = "inspect";
constexpr std::string_view upload_id = "upload";

template <class Kind>
JsonText encode(const Kind& held) {
  JsonObject json;
  json.add("message", Kind::kind);
  if constexpr (std::is_same_v<Kind, message::Hello>) {
    return to_json(held.engine, json.add("version", held.version));
  } else if constexpr (HasJsonMembers<Kind>) {
    return to_json(held, json);
  } else {
    return json.finish();
  }
}

/// Sets `decoded` if the message is of this kind.
template <class Kind>
void decode(Json json, std::optional<Message>& decoded) {
  if (json["message"].text() != Kind::kind) {
    return;
  }
  Kind held{};
  if constexpr (std::is_same_v<Kind, message::Hello>) {
    held.version = json["version"].count();
    held.engine = held.version == pipe_version ? json.as<EngineInfo>() : EngineInfo();
  } else if constexpr (HasJsonMembers<Kind>) {
    read_json(json, held);
  }
  decoded = std::move(held);
}

InspectRequest read_one_inspect_request(Json json) {
  InspectRequest inspect_request{.kernel = json["kernel"].as<UserKernel>()};
  json.read("op", inspect_request.requested.op);
  json.read("type", inspect_request.requested.type);
  json.read("accumulate", inspect_request.requested.accumulate);
  json.read("block", inspect_request.requested.block);
  json.read("offset", inspect_request.requested.offset);
  json.read("shape", inspect_request.requested.shape);
  json.read("guess_op", inspect_request.requested.guess_op);
  inspect_request.requested.sizes = read_list(json, "sizes", [](Json n) { return n.count(); });
  json.read("device", inspect_request.device);
  return inspect_request;
}

InspectRequest read_inspect_request(Json json) {
  InspectRequest inspect_request = read_one_inspect_request(json);
  inspect_request.next = read_list(json, "next", read_one_inspect_request);
  return inspect_request;
}

JsonText inspect_request_json(const InspectRequest& inspect_request) {
  const RequestedCase& requested = inspect_request.requested;
  JsonObject json;
  json.add("request", inspect_id)
      .add("op", requested.op)
      .add("type", requested.type)
      .add("accumulate", requested.accumulate)
      .add("block", requested.block)
      .add_unless("offset", requested.offset)
      .add_unless("shape", requested.shape, ShapeKind::whole)
      .add_unless("guess_op", requested.guess_op)
      .add_unless("sizes", requested.sizes)
      .add_unless("device", inspect_request.device)
      .add("kernel", inspect_request.kernel);
  if (!inspect_request.next.empty()) {
    json.add("next", json_list(inspect_request.next, inspect_request_json));
  }
  return json.finish();
}

}  // namespace

std::string to_line(const Job& job) {
  std::vector<std::string> folders(job.user_kernels.size());
  std::ranges::transform(job.user_kernels, folders.begin(), [](const UserKernel& kernel) {
    return is_python(kernel.id) && !kernel.search_path.empty() ? kernel.search_path[0] : "";
  });
  return JsonObject()
      .add("request", job.task)
      .add("device", job.device)
      .add("pace", job.sampling)
      .add_unless("launch_limit_s", job.launch_limit_s, Job().launch_limit_s)
      .add_unless("counters", job.counters)
      .add_unless("own_kernels", job.user_kernels)
      .add_unless("python_folders", folders, std::vector<std::string>(folders.size()))
      .add("cases", job.cases)
      .finish()
      .text;
}

std::string to_line(const InspectRequest& inspect_request) {
  return inspect_request_json(inspect_request).text;
}

std::string to_line(const Upload& upload) {
  return JsonObject()
      .add("request", upload_id)
      .add("path", upload.path)
      .add("offset", upload.offset)
      .add("base64", JsonText{'"' + to_base64(upload.bytes) + '"'})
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
    job.cases.push_back(json.as<Case>());
  });
  const Json json = document.root();
  if (json["request"].text() == inspect_id) {
    return read_inspect_request(json);
  }
  if (json["request"].text() == upload_id) {
    return Upload{json["path"].text(), json["offset"].count(), from_base64(json["base64"].text())};
  }
  job.task = json["request"].as<Task>();
  json["cases"].items();  // its items were streamed, but it must be there and be a list
  json.read("device", job.device);
  json.read("pace", job.sampling);
  json.read_amount("launch_limit_s", job.launch_limit_s);
  json.read("counters", job.counters);
  json.read("own_kernels", job.user_kernels);
  const auto folders = read_list(json, "python_folders", [](Json item) { return item.text(); });
  for (size_t i = 0; i < std::min(folders.size(), job.user_kernels.size()); ++i) {
    if (is_python(job.user_kernels[i].id)) {
      job.user_kernels[i].search_path = {folders[i]};
    }
  }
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
  std::optional<Message> decoded;
  [&]<class... Kinds>(const std::variant<Kinds...>&) {
    (decode<Kinds>(document.root(), decoded), ...);
  }(Message());
  return decoded;
}

}  // namespace wf
