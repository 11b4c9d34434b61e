#include "engine/formats/inspection_json.hpp"

namespace wf {
namespace {

JsonText finding_json(const Finding& finding) {
  return JsonObject()
      .add("severity", finding.severity)
      .add_unless("line", finding.line)
      .add("text", finding.text)
      .add_unless("n", finding.n)
      .add_unless("values", finding.values)
      .finish();
}

Finding read_finding(Json json) {
  Finding finding{.severity = json["severity"].id<Severity>(), .text = json["text"].text()};
  json.read("line", finding.line);
  json.read("n", finding.n);
  json.read("values", finding.values);
  return finding;
}

}  // namespace

JsonText to_json(const Inspection& inspection) {
  JsonObject json;
  json.add("soundness", inspection.soundness)
      .add("summary", inspection.summary)
      .add("launched", inspection.launched)
      .add("case", inspection.point)
      .add("findings", json_list(inspection.findings, finding_json))
      .add("log", inspection.log)
      .add("ptx", inspection.ptx);
  if (inspection.counts) {
    JsonObject counts;
    for (const CountField& field : count_fields()) {
      counts.add(field.id, *inspection.counts.*field.member);
    }
    json.add("counts", counts.finish());
  }
  return json.finish();
}

Inspection read_inspection(Json json) {
  Inspection inspection{.soundness = json["soundness"].id<Soundness>(),
                        .point = read_case(json["case"]),
                        .findings = read_list(json, "findings", read_finding)};
  json.read("summary", inspection.summary);
  json.read("launched", inspection.launched);
  json.read("log", inspection.log);
  json.read("ptx", inspection.ptx);
  if (const auto member = json.find("counts")) {
    Counts& counts = inspection.counts.emplace();
    for (const CountField& field : count_fields()) {
      member->read(field.id, counts.*field.member);
    }
  }
  return inspection;
}

}  // namespace wf
