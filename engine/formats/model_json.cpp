#include "engine/formats/model_json.hpp"

namespace wf {

JsonText to_json(const Card& card) {
  return JsonObject()
      .add("name", card.name)
      .add_unless("compute_capability", card.compute_capability)
      .add_unless("multiprocessors", card.multiprocessors)
      .add_unless("memory_bytes", card.memory_bytes)
      .add_unless("l2_bytes", card.l2_bytes)
      .add_unless("pin_rate_gb_s", card.pin_rate_gb_s)
      .add("has_watchdog", card.has_watchdog)
      .finish();
}

Card read_card(Json json) {
  Card card{.name = json["name"].text()};
  json.read("compute_capability", card.compute_capability);
  json.read("multiprocessors", card.multiprocessors);
  json.read("memory_bytes", card.memory_bytes);
  json.read("l2_bytes", card.l2_bytes);
  json.read_amount("pin_rate_gb_s", card.pin_rate_gb_s);
  json.read("has_watchdog", card.has_watchdog);
  return card;
}

JsonText to_json(const Platform& platform) {
  return JsonObject()
      .add("program", platform.program)
      .add("cpu", platform.cpu)
      .add_unless("cpu_threads", platform.cpu_threads)
      .add("driver", platform.driver)
      .add("toolkit", platform.toolkit)
      .add("cub", platform.cub)
      .finish();
}

Platform read_platform(Json json) {
  Platform platform;
  json.read("program", platform.program);
  json.read("cpu", platform.cpu);
  json.read("cpu_threads", platform.cpu_threads);
  json.read("driver", platform.driver);
  json.read("toolkit", platform.toolkit);
  json.read("cub", platform.cub);
  return platform;
}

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

Sweep read_sweep(Json json) {
  Sweep sweep;
  for (const SweepOption& option : sweep_options()) {
    if (const auto member = json.find(option.name)) {
      set_option(sweep, option.name, member->text());
    }
  }
  return sweep;
}

JsonText to_json(const Pace& pace) {
  return JsonObject().add("point_s", pace.point_s).add("slow_call_s", pace.slow_call_s).finish();
}

Pace read_pace(Json json) {
  Pace pace;
  json.read_amount("point_s", pace.point_s);
  json.read_amount("slow_call_s", pace.slow_call_s);
  return pace;
}

}  // namespace wf
