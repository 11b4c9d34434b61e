#include "engine/core/value.hpp"

#include <cmath>
#include <limits>
#include <optional>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

std::optional<long double> as_number(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> std::optional<long double> {
        if constexpr (std::is_arithmetic_v<T>) {
          return held;
        } else {
          return std::nullopt;
        }
      },
      value);
}

template <class Number>
std::optional<Number> read_number(std::string_view text) {
  return whole_text_as<Number>(text.starts_with('+') ? text.substr(1) : text);
}

template <class Integer>
int64_t read_integer(std::string_view text, Type type) {
  using Limits = std::numeric_limits<Integer>;
  if (const auto integer = read_number<Integer>(text)) {
    return *integer;
  }
  // "1e9" and "3.0" are whole numbers too, as far as a double is exact.
  const auto real = read_number<double>(text);
  if (real && *real == std::floor(*real) && std::abs(*real) < 0x1p53 &&
      *real >= static_cast<double>(Limits::min()) && *real <= static_cast<double>(Limits::max())) {
    return static_cast<int64_t>(*real);
  }
  throw InputError(fmt::format("value {} is not a whole number from {} to {}, as {} needs",
                               quote(text), +Limits::min(), +Limits::max(), id_of(type)));
}

/// `overflow` is the least magnitude that rounds to infinity in the type.
double read_real(std::string_view text, Type type, double overflow) {
  const auto real = read_number<double>(text);
  if (!real || (std::isfinite(*real) && std::abs(*real) >= overflow)) {
    throw InputError(fmt::format(
        "value {} is not a number that {} can hold; write such as 1.5, -2e3, inf or nan",
        quote(text), id_of(type)));
  }
  // Reading a float directly avoids rounding twice.
  const auto single = type == Type::f32 ? read_number<float>(text) : std::nullopt;
  return single ? *single : *real;
}

Value read_value(std::string_view text, Type type) {
  switch (type) {
    case Type::u8:
      return read_integer<uint8_t>(text, type);
    case Type::i32:
      return read_integer<int32_t>(text, type);
    case Type::i64:
      return read_integer<int64_t>(text, type);
    case Type::f16:
      return read_real(text, type, 0x1.ffep15);
    case Type::bf16:
      return read_real(text, type, 0x1.ffp127);
    case Type::f32:
      return read_real(text, type, 0x1.ffffffp127);
    case Type::f64:
      break;
  }
  return read_real(text, type, std::numeric_limits<double>::infinity());
}

}  // namespace

std::string to_text(const Value& value) {
  if (const auto* real = std::get_if<double>(&value); real != nullptr && std::isnan(*real)) {
    return "nan";  // whatever its sign bit
  }
  return std::visit(
      []<class T>(const T& held) -> std::string {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return {};
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

bool same_value(const Value& a, const Value& b) {
  const auto x = as_number(a);
  const auto y = as_number(b);
  if (x && y) {
    return *x == *y || (std::isnan(*x) && std::isnan(*y));
  }
  return a == b;
}

std::vector<Value> parse_values(std::string_view text, Type type) {
  std::vector<Value> values;
  for (const std::string_view item : split(text, ',')) {
    values.push_back(read_value(item, type));
  }
  return values;
}

}  // namespace wf
