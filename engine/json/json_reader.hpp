// Reading JSON with limits, and with errors that name the field. Only json_reader.cpp and
// json_writer.cpp pay for nlohmann/json's header.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "engine/core/value.hpp"
#include "engine/text/enum_table.hpp"

namespace wf {

/// A view of one value in a JsonDocument. Asking for what it does not hold throws an InputError.
class Json {
 public:
  Json(const nlohmann::json& value, std::string_view name) : value_(&value), name_(name) {}

  std::string_view name() const { return name_; }
  bool is_object() const;
  bool is_text() const;

  /// Empty if the member is absent or null.
  std::optional<Json> find(std::string_view key) const;
  Json operator[](std::string_view key) const;
  std::vector<Json> members() const;
  std::vector<Json> items() const;

  const std::string& text() const;
  bool flag() const;
  /// Also reads "nan", "inf" and "-inf", which JSON has no numbers for.
  double number() const;
  uint64_t count(uint64_t most = ~uint64_t{0}) const;
  Value value() const;
  /// Anything that `read` takes. A struct needs a read_json(Json, Struct&).
  template <class T>
  T as() const {
    T value{};
    store(value);
    return value;
  }

  /// Sets `field` from the member if there is one, and leaves it alone if not.
  template <class T>
  void read(std::string_view key, T& field) const {
    if (const auto member = find(key)) {
      member->store(field);
    }
  }

  /// Like read, for a number that must be finite and not below zero.
  void read_amount(std::string_view key, double& field) const;

  /// Throws an InputError: "'name' must be <what>, not <the value>".
  [[noreturn]] void must_be(std::string_view what) const;

 private:
  void store(std::string& field) const { field = text(); }
  void store(bool& field) const { field = flag(); }
  void store(double& field) const { field = number(); }
  void store(Value& field) const { field = value(); }
  template <class T>
  void store(std::optional<T>& field) const {
    store(field.emplace());
  }
  template <class T>
  void store(std::vector<T>& list) const {
    for (const Json item : items()) {
      item.store(list.emplace_back());
    }
  }
  template <class T>
  void store(T& field) const {
    if constexpr (std::is_enum_v<T>) {
      field = parse_id<T>(text());
    } else if constexpr (std::is_integral_v<T>) {
      field = static_cast<T>(count(std::numeric_limits<T>::max()));
    } else {
      read_json(*this, field);
    }
  }

  const nlohmann::json* value_;
  std::string_view name_;
};

class JsonDocument {
 public:
  /// Throws an InputError with the line of a syntax error. If `streamed` names an array of the
  /// outermost object, its items go to `take` one by one and are not kept.
  explicit JsonDocument(std::string_view text, std::string_view streamed = {},
                        const std::function<void(Json)>& take = {});
  /// For an object that is mostly lists of integers. The members with these names skip the general
  /// parser, which is several times slower. Throws if a nested member has one of the names.
  JsonDocument(std::string text, std::span<const std::string_view> count_lists);
  ~JsonDocument();

  Json root() const { return {*root_, "the top level"}; }

 private:
  std::unique_ptr<nlohmann::json> root_;
};

}  // namespace wf
