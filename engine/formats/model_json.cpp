#include "engine/formats/model_json.hpp"

namespace wf {

JsonText to_json(const Sweep& sweep) {
  JsonObject json;
  for (const SweepOption& option : sweep_options()) {
    json.add_unless(option.name, option.spell(sweep));
  }
  if (sweep.patterns == std::vector{Pattern::values} && sweep.source.empty()) {
    json.add("values", "");
  }
  return json.finish();
}

void read_json(Json json, Sweep& sweep) {
  for (const SweepOption& option : sweep_options()) {
    if (const auto member = json.find(option.name)) {
      set_option(sweep, option.name, member->text());
    }
  }
}

JsonText to_json(const Counts& counts, JsonObject json) {
  for (const CountField& field : count_fields()) {
    json.add(field.id, counts.*field.member);
  }
  return json.finish();
}

void read_json(Json json, Counts& counts) {
  for (const CountField& field : count_fields()) {
    json.read(field.id, counts.*field.member);
  }
}

}  // namespace wf
