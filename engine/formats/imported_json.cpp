#include "engine/formats/model_json.hpp"

namespace wf {
namespace {

double positive(Json json) {
  if (!if_real(json.number())) {
    json.must_be("a finite number above zero");
  }
  return json.number();
}

std::optional<double> positive_if_there(Json json, std::string_view key) {
  const auto member = json.find(key);
  return member ? std::optional(positive(*member)) : std::nullopt;
}

}  // namespace

template <>
inline constexpr auto json_members<Coordinate> =
    std::tuple{JsonMember{"name", &Coordinate::axis, Presence::required},
               JsonMember{"value", &Coordinate::value, Presence::required}};

JsonText to_json(const Summary& summary) {
  JsonObject json;
  json.add(summary.is_mean ? "mean_s" : "median_s", summary.seconds);
  if (summary.quartiles) {
    json.add("q1_s", summary.quartiles->lower_s).add("q3_s", summary.quartiles->upper_s);
  }
  return json.add("rel_deviation", summary.deviation)
      .add("samples", summary.count)
      .add("throttled", summary.throttled)
      .add("contended", summary.contended)
      .add_unless("repetitions_s", summary.repetitions_s)
      .finish();
}

void read_json(Json json, Summary& summary) {
  summary.is_mean = json.find("mean_s").has_value();
  summary.seconds = positive(json[summary.is_mean ? "mean_s" : "median_s"]);
  summary.repetitions_s = read_list(json, "repetitions_s", positive);
  json.read("samples", summary.count);
  json.read("throttled", summary.throttled);
  json.read("contended", summary.contended);
  if (const auto lower = positive_if_there(json, "q1_s")) {
    summary.quartiles = {*lower, positive(json["q3_s"])};
    if (*lower > summary.seconds || summary.quartiles->upper_s < summary.seconds) {
      json.must_be("a time between its quartiles");
    }
  }
  if (json.find("rel_deviation")) {
    json.read_amount("rel_deviation", summary.deviation.emplace());
  }
}

JsonObject imported_members(const Measurement& m) {
  JsonObject json;
  json.add("kernel", m.point.kernel)
      .add("tool", m.imported->tool)
      .add("axes", m.point.imported->coordinates)
      .add_unless("n", m.point.n)
      .add_unless("device", m.point.imported->device)
      .add_unless("device_name", m.point.imported->device_name)
      .add("bytes_per_s", m.imported->bytes_per_s)
      .add("items_per_s", m.imported->items_per_s);
  return json;
}

void read_imported(Json json, Measurement& m) {
  ImportedAxes axes;
  json.read("axes", axes.coordinates);
  // An importer may add to the most that a file can have, to tell copies apart.
  if (axes.coordinates.size() > 2 * max_axes) {
    json["axes"].must_be("a shorter list");
  }
  json.read("device", axes.device);
  json.read("device_name", axes.device_name);
  m.point = imported_case(json["kernel"].text(), std::move(axes));
  m.imported = SharedOptional(Imported{.tool = json["tool"].as<Tool>(),
                                       .bytes_per_s = positive_if_there(json, "bytes_per_s"),
                                       .items_per_s = positive_if_there(json, "items_per_s")});
}

}  // namespace wf
