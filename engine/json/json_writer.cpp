#include "engine/json/json_writer.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "engine/text/text.hpp"

namespace wf {

JsonText to_json(std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {
    return {'"' + std::string(text) + '"'};
  }
  // JSON goes to terminals too, and the library escapes only ASCII's controls unless it escapes
  // all.
  const bool steers = printable(text) != text;
  return {nlohmann::json(text).dump(-1, ' ', steers, nlohmann::json::error_handler_t::replace)};
}

JsonText to_json(double number) {
  std::string text = to_text(number);
  return std::isfinite(number) ? JsonText{std::move(text)} : to_json(text);
}

JsonText value_to_json(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> JsonText {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return {"null"};
        } else if constexpr (std::is_same_v<T, double>) {
          // The point keeps a whole float, and the sign of a zero, from coming back an integer.
          JsonText json = to_json(held);
          json.text += json.text.find_first_of(".e\"") == std::string::npos ? ".0" : "";
          return json;
        } else {
          return to_json(held);
        }
      },
      value);
}

JsonText enclose(char open, std::string entries, char close, Layout layout) {
  if (entries.empty()) {
    return {{open, close}};
  }
  entries.front() = open;
  entries += layout == Layout::line_each ? "\n" : "";
  entries += close;
  return {std::move(entries)};
}

JsonObject& JsonObject::add(std::string_view key, const JsonText& value) {
  members_ += layout_ == Layout::line_each ? ",\n" : ",";
  members_ += to_json(key).text;
  members_ += ':';
  members_ += value.text;
  return *this;
}

}  // namespace wf
