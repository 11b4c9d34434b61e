// Writing JSON text directly: members keep their order, and a large file needs no tree.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/value.hpp"
#include "engine/text/enum_table.hpp"

namespace wf {

/// Text that is JSON already.
struct JsonText {
  std::string text;
};

/// Bytes that are not UTF-8 become U+FFFD.
JsonText to_json(std::string_view text);
/// NaN and the infinities become the strings "nan", "inf" and "-inf".
JsonText to_json(double number);
JsonText value_to_json(const Value& value);

template <std::integral T>
JsonText to_json(T number) {
  if constexpr (std::same_as<T, bool>) {
    return {number ? "true" : "false"};
  } else {
    return {std::to_string(number)};
  }
}

template <class Enum>
  requires std::is_enum_v<Enum>
JsonText to_json(Enum value) {
  return to_json(id_of(value));
}

enum class Layout { one_line, line_each };

/// Finishes a list or an object whose entries, each after a comma, are in `entries`.
JsonText enclose(char open, std::string entries, char close, Layout layout);

template <class Range, class Convert>
JsonText json_list(const Range& items, Convert convert, Layout layout = Layout::one_line) {
  std::string entries;
  for (const auto& item : items) {
    entries += layout == Layout::line_each ? ",\n" : ",";
    entries += convert(item).text;
  }
  return enclose('[', std::move(entries), ']', layout);
}

template <class T>
JsonText to_json(const std::vector<T>& items, Layout layout = Layout::one_line) {
  return json_list(items, [](const T& item) { return to_json(item); }, layout);
}

class JsonObject {
 public:
  explicit JsonObject(Layout layout = Layout::one_line) : layout_(layout) {}

  template <class T>
  JsonObject& add(std::string_view key, const T& value) {
    return add(key, to_json(value));
  }

  JsonObject& add(std::string_view key, const JsonText& value);

  /// Leaves an empty optional out.
  template <class T>
  JsonObject& add(std::string_view key, const std::optional<T>& value) {
    return value ? add(key, *value) : *this;
  }

  /// Leaves out what a reader would assume.
  template <class T>
  JsonObject& add_unless(std::string_view key, const T& value, const T& assumed = {}) {
    return value == assumed ? *this : add(key, value);
  }

  JsonText finish() { return enclose('{', std::move(members_), '}', layout_); }

 private:
  Layout layout_;
  std::string members_;
};

}  // namespace wf
