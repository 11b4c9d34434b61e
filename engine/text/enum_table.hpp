// Enumerations as tables. A row holds an enumerator, the id that stands for it in options, files
// and messages, and whatever else is known of it. Lists and sorting follow the order of the rows.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace wf {

/// Specialise this with `what` the enumeration is, for messages, and its `rows`. Each row has a
/// `value` and an `id`.
template <class Enum>
struct EnumTable;

/// The row of an enumeration that needs only ids.
template <class Enum>
struct Named {
  Enum value;
  std::string_view id;
};

/// The place of its row.
template <class Enum>
constexpr size_t rank_of(Enum value) {
  for (size_t rank = 0; rank < EnumTable<Enum>::rows.size(); ++rank) {
    if (EnumTable<Enum>::rows[rank].value == value) {
      return rank;
    }
  }
  throw std::logic_error("an enumerator has no row in its table");
}

template <class Enum>
constexpr const auto& info_of(Enum value) {
  return EnumTable<Enum>::rows[rank_of(value)];
}

template <class Enum>
constexpr std::string_view id_of(Enum value) {
  return info_of(value).id;
}

template <class Enum>
std::vector<Enum> every() {
  std::vector<Enum> values;
  values.reserve(EnumTable<Enum>::rows.size());
  for (const auto& row : EnumTable<Enum>::rows) {
    values.push_back(row.value);
  }
  return values;
}

template <class Enum>
std::vector<std::string_view> ids_of(const std::vector<Enum>& values = every<Enum>()) {
  std::vector<std::string_view> ids;
  ids.reserve(values.size());
  for (const Enum value : values) {
    ids.push_back(id_of(value));
  }
  return ids;
}

/// "a, b or c".
std::string either_of(const std::vector<std::string_view>& ids);

/// The place of `text` among `ids`, in any letter case. Throws an InputError that lists them.
size_t index_of_id(std::string_view text, const std::vector<std::string_view>& ids,
                   std::string_view what);

template <class Enum>
Enum parse_id(std::string_view text) {
  for (const auto& row : EnumTable<Enum>::rows) {
    if (row.id == text) {
      return row.value;
    }
  }
  return EnumTable<Enum>::rows[index_of_id(text, ids_of<Enum>(), EnumTable<Enum>::what)].value;
}

}  // namespace wf
