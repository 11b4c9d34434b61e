#include "engine/core/value.hpp"

#include <cmath>
#include <optional>
#include <utility>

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

int64_t read_integer(std::string_view text, Type type) {
  const bool is_signed = info_of(type).kind == NumberKind::signed_integer;
  const uint64_t most = ~uint64_t{0} >> (64 - 8 * size_of(type) + is_signed);
  const int64_t least = is_signed ? -static_cast<int64_t>(most) - 1 : 0;
  if (const auto bits = read_number<uint64_t>(text); bits && *bits <= most) {
    return static_cast<int64_t>(*bits);
  }
  auto integer = read_number<int64_t>(text);
  // "1e9" and "3.0" are whole numbers too, as far as a double is exact.
  if (const auto real = read_number<double>(text);
      real && *real == std::floor(*real) && std::abs(*real) < 0x1p53) {
    integer = static_cast<int64_t>(*real);
  }
  if (!integer || *integer < least || std::cmp_greater(*integer, most)) {
    throw InputError(fmt::format("value {} is not a whole number from {} to {}, as {} needs",
                                 quote(text), least, most, id_of(type)));
  }
  return *integer;
}

double read_real(std::string_view text, Type type) {
  const auto real = read_number<double>(text);
  if (!real || (std::isfinite(*real) && std::abs(*real) >= info_of(type).overflow)) {
    throw InputError(fmt::format(
        "value {} is not a number that {} can hold; write such as 1.5, -2e3, inf or nan",
        quote(text), id_of(type)));
  }
  // Reading a float directly avoids rounding twice.
  const auto single = type == Type::f32 ? read_number<float>(text) : std::nullopt;
  return single ? *single : *real;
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
    values.push_back(is_float(type) ? Value(read_real(item, type)) : read_integer(item, type));
  }
  return values;
}

}  // namespace wf
