// A struct as a JSON object, from one list of its members that serves reading and writing.
#pragma once

#include <tuple>

#include "engine/json/json_reader.hpp"
#include "engine/json/json_writer.hpp"

namespace wf {

/// A reader insists on a `required` member only. An `omitted` one is left out while it is empty.
enum class Presence { required, written, omitted };

/// A member that is a double must be finite and not below zero.
template <class Struct, class T>
struct JsonMember {
  std::string_view key;
  T Struct::* field;
  Presence presence = Presence::written;
};
template <class Struct, class T, class... Rest>
JsonMember(const char*, T Struct::*, Rest...) -> JsonMember<Struct, T>;

/// Specialise this as a tuple of JsonMember.
template <class Struct>
inline constexpr bool json_members = false;

template <class Struct>
concept HasJsonMembers = !std::is_same_v<decltype(json_members<Struct>), const bool>;

template <HasJsonMembers Struct>
JsonText to_json(const Struct& value, JsonObject json = JsonObject()) {
  const auto add = [&](const auto& member) {
    const auto& field = value.*member.field;
    if (member.presence != Presence::omitted || field != std::remove_cvref_t<decltype(field)>()) {
      json.add(member.key, field);
    }
  };
  std::apply([&](const auto&... members) { (add(members), ...); }, json_members<Struct>);
  return json.finish();
}

template <HasJsonMembers Struct>
void read_json(Json json, Struct& value) {
  const auto read = [&]<class T>(const JsonMember<Struct, T>& member) {
    if constexpr (std::is_same_v<T, double>) {
      json.read_amount(member.key, value.*member.field);
    } else if (member.presence == Presence::required) {
      value.*member.field = json[member.key].template as<T>();
    } else {
      json.read(member.key, value.*member.field);
    }
  };
  std::apply([&](const auto&... members) { (read(members), ...); }, json_members<Struct>);
}

}  // namespace wf
