#include "ui/charts/request_json.hpp"

#include <QJsonArray>

#include "engine/text/units.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

QString key_of(const Axis& axis) {
  return QString::fromStdString((axis.imported ? "=" : "") + axis.id);
}

Axis axis_with_key(const QString& key) {
  return key.startsWith('=') ? imported_axis(key.mid(1).toStdString())
                             : axis_named(key.toStdString());
}

QJsonObject to_json(const ChartRequest& request) {
  QJsonObject json;
  const auto add = [&](bool wanted, const char* name, const QJsonValue& value) {
    if (wanted) {
      json[name] = value;
    }
  };
  add(true, "view", shown(id_of(request.view)));
  add(true, "metric", shown(id_of(request.metric)));
  add(true, "clock", shown(id_of(request.clock)));
  add(request.x.has_value(), "x", key_of(request.x.value_or(size_axis())));
  add(!request.baseline.empty(), "baseline", QString::fromStdString(request.baseline));
  add(request.size.has_value(), "at", QString::number(request.size.value_or(0)));
  add(request.log_x.has_value(), "x-scale", request.log_x.value_or(false) ? "log" : "linear");
  add(request.log_y.has_value(), "y-scale", request.log_y.value_or(false) ? "log" : "linear");
  add(request.call_phases_only, "phases", "call");
  add(request.reference > 0, "reference", static_cast<int>(request.reference) + 1);
  QJsonObject only;
  for (const auto& [axis, values] : request.only) {
    QJsonArray list;
    std::ranges::transform(values, std::back_inserter(list), QString::fromStdString);
    only[key_of(axis)] = list;
  }
  add(!only.empty(), "only", only);
  return json;
}

ChartRequest request_from(const QJsonObject& json) {
  ChartRequest request;
  const auto with = [&](const char* name, const auto& use) {
    if (json.contains(name)) {
      use(json[name].toVariant().toString().toStdString());
    }
  };
  using Text = const std::string&;
  with("view", [&](Text text) { request.view = parse_id<View>(text); });
  with("metric", [&](Text text) { request.metric = parse_id<Metric>(text); });
  with("clock", [&](Text text) { request.clock = parse_id<Clock>(text); });
  with("x", [&](Text text) { request.x = axis_with_key(QString::fromStdString(text)); });
  with("baseline", [&](Text text) { request.baseline = text; });
  with("at", [&](Text text) { request.size = parse_count(text); });
  with("x-scale", [&](Text text) { request.log_x = text == "log"; });
  with("y-scale", [&](Text text) { request.log_y = text == "log"; });
  with("phases", [&](Text text) { request.call_phases_only = text == "call"; });
  with("reference", [&](Text text) { request.reference = parse_count(text) - 1; });
  const QJsonObject only = json["only"].toObject();
  for (const QString& key : only.keys()) {
    std::vector<std::string>& values = request.only[axis_with_key(key)];
    for (const QString& value : only[key].toVariant().toStringList()) {
      values.push_back(value.toStdString());
    }
  }
  return request;
}

}  // namespace wf
