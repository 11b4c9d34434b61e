#include "engine/user/constants.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "engine/text/text.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {
namespace {

using Number = std::optional<int64_t>;

struct BinaryOperator {
  std::string_view sign;
  int precedence;
  Number (*apply)(int64_t, int64_t);
};

Number product_of(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? Number() : product;
}

// Longer operators come first. Operands are at most 2^60, so only a product can overflow.
constexpr auto binary_operators = std::to_array<BinaryOperator>({
    {"<<", 3,
     [](int64_t a, int64_t b) {
       return b < 0 || b > 60 ? Number() : product_of(a, int64_t{1} << b);
     }},
    {">>", 3, [](int64_t a, int64_t b) { return b < 0 || b > 60 ? Number() : a >> b; }},
    {"<=", 2, [](int64_t a, int64_t b) { return Number(a <= b); }},
    {">=", 2, [](int64_t a, int64_t b) { return Number(a >= b); }},
    {"==", 1, [](int64_t a, int64_t b) { return Number(a == b); }},
    {"<", 2, [](int64_t a, int64_t b) { return Number(a < b); }},
    {">", 2, [](int64_t a, int64_t b) { return Number(a > b); }},
    {"+", 4, [](int64_t a, int64_t b) { return Number(a + b); }},
    {"-", 4, [](int64_t a, int64_t b) { return Number(a - b); }},
    {"*", 5, product_of},
    {"/", 5, [](int64_t a, int64_t b) { return b == 0 ? Number() : a / b; }},
    {"%", 5, [](int64_t a, int64_t b) { return b == 0 ? Number() : a % b; }},
});

Number literal_value(Token token) {
  std::string text(token);
  std::erase(text, '\'');
  text.erase(text.find_last_not_of("uUlL") + 1);
  if (text.starts_with("0x")) {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(&text[2], text.data() + text.size(), value, 16);
    return error == std::errc() && *end == '\0' ? value : Number();
  }
  const auto value = whole_text_as<double>(text);  // for 1e6
  return value && *value < 0x1p53 ? static_cast<int64_t>(*value) : Number();
}

/// Up to the comma or semicolon that ends it.
Tokens initialiser_at(Tokens tokens) {
  const Tokens statement(tokens.begin(), std::ranges::find(tokens, ";"));
  const std::vector<Tokens> parts = split_list(statement);
  return parts.empty() ? Tokens() : parts[0];
}

class Evaluator {
 public:
  Evaluator(const Constants& constants, const Outline& outline)
      : constants_(constants), outline_(outline) {}

  Number whole(Tokens tokens, const Place& place) {
    const auto question = std::ranges::find(tokens, "?");
    if (tokens.empty() || --budget_ < 0) {
      return {};
    }
    Tokens rest = tokens;
    const Number value = binary(rest, place, 0);
    if (value && !rest.empty() && rest.begin() == question) {
      const auto colon = std::ranges::find(rest, ":");
      return colon == rest.end() ? Number()
             : *value != 0       ? whole({question + 1, colon}, place)
                                 : whole({colon + 1, rest.end()}, place);
    }
    return rest.empty() ? value : Number();
  }

 private:
  static Tokens take_bracket(Tokens& rest) {
    const size_t end = closing(rest, 0);
    const Tokens inside = rest.subspan(1, end - 1);
    rest = rest.subspan(std::min(end + 1, rest.size()));
    return inside;
  }

  Number binary(Tokens& rest, const Place& place, int least_precedence) {
    Number left = unary(rest, place);
    while (left && !rest.empty() && *left >= -largest && *left <= largest) {
      const std::string next = spelled(rest.first(std::min<size_t>(rest.size(), 2)));
      const auto* found = std::ranges::find_if(
          binary_operators, [&](const auto& each) { return next.starts_with(each.sign); });
      if (found == binary_operators.end() || found->precedence <= least_precedence) {
        return left;
      }
      rest = rest.subspan(std::min(found->sign.size(), rest.size()));
      const Number right = binary(rest, place, found->precedence);
      left = right ? found->apply(*left, *right) : right;
    }
    return left && *left >= -largest && *left <= largest ? left : Number();
  }

  Number unary(Tokens& rest, const Place& place) {
    if (rest.empty() || --budget_ < 0) {
      return {};
    }
    if (rest[0] == "(") {
      const Tokens inside = take_bracket(rest);
      return parse_parameter(spelled(inside)).bytes != 0 && inside.size() <= 3 && !has(inside, "(")
                 ? unary(rest, place)  // a cast
                 : whole(inside, place);
    }
    const Token first = rest[0];
    rest = rest.subspan(1);
    if (first == "-") {
      const Number value = unary(rest, place);
      return value ? -*value : value;
    }
    if (!is_name(first)) {
      return place.axis == 0 ? literal_value(first) : 1;
    }
    if (!rest.empty() && (rest[0] == "(" || rest[0] == "{")) {
      return call(first, take_bracket(rest), place);
    }
    Place asked = place;
    if (rest.size() >= 2 && rest[0] == "." && rest[1].size() == 1 && rest[1][0] >= 'x') {
      asked.axis = rest[1][0] - 'x';
      rest = rest.subspan(2);
    }
    return named(first, asked);
  }

  Number component(Tokens list, Place place) {
    const std::vector<Tokens> parts = split_list(list);
    const size_t axis = std::exchange(place.axis, 0);
    return axis < parts.size() ? whole(parts[axis], place) : 1;
  }

  Number call(Token name, Tokens list, const Place& place) {
    if (name == "dim3") {
      return component(list, place);
    }
    if (const std::vector<Tokens> parts = split_list(list); name == "pow" && parts.size() == 2) {
      const Number exponent = whole(parts[0], place) == 2 ? whole(parts[1], place) : Number();
      return exponent >= 0 && exponent <= 60 ? int64_t{1} << *exponent : Number();
    }
    if (name != "sizeof") {
      return {};
    }
    const Parameter type = parse_parameter(spelled(list));
    const bool is_class =
        list.size() != 1 || std::ranges::any_of(outline_.declarations(), [&](const auto& each) {
          return has(each.tokens, "struct") && has(each.names, list[0]);
        });
    return type.bytes != 0 ? type.bytes * type.lanes
           : is_class      ? Number()
                           : static_cast<int64_t>(place.cell_bytes);
  }

  /// The latest value that its function gives it and that can be worked out, or else the file's.
  Number named(Token name, const Place& place) {
    if (name == "true" || name == "false") {
      return name == "true" ? 1 : 0;
    }
    bool is_local = false;
    for (size_t at = place.before.size(); at-- > 1;) {
      if (place.before[at] == name && place.before[at - 1] != ".") {
        const Token after = at + 1 < place.before.size() ? place.before[at + 1] : "";
        is_local = is_local || (is_name(place.before[at - 1]) && (after == "," || after == ")"));
        if (const Number value = assigned(place, at)) {
          return value;
        }
      }
    }
    const auto found = constants_.all().find(name);
    if (found == constants_.all().end() || is_local) {
      return name == "warpSize" ? 32 : Number();
    }
    return whole(found->second, {{}, place.axis, place.cell_bytes});
  }

  /// For `name = 3`, `name.x = 3` and `dim3 name(3, 4)`, with the name at that place.
  Number assigned(const Place& place, size_t at) {
    Tokens rest = place.before.subspan(at + 1);
    Place earlier = {place.before.first(at), place.axis, place.cell_bytes};
    if (rest.size() > 3 && rest[0] == "." && rest[1] == std::string{char('x' + place.axis)}) {
      rest = rest.subspan(2);
      earlier.axis = 0;
    }
    if (rest.size() > 1 && rest[0] == "=" && rest[1] != "=") {
      return whole(initialiser_at(rest.subspan(1)), earlier);
    }
    const bool is_declared = is_name(place.before[at - 1]) || place.before[at - 1] == ",";
    return is_declared && !rest.empty() && (rest[0] == "(" || rest[0] == "{")
               ? component(take_bracket(rest), earlier)
               : Number();
  }

  static constexpr int64_t largest = int64_t{1} << 60;
  const Constants& constants_;
  const Outline& outline_;
  int budget_ = 500;  // macros may refer to themselves, or double at each level
};

}  // namespace

Constants::Constants(const Outline& outline) : outline_(outline) {
  for (const auto& [name, value] : outline.macros()) {
    definitions_.try_emplace(name, value);
  }
  for (const Declaration& each : outline.declarations()) {
    for (const Tokens part : split_list(each.tokens.first(each.tokens.size() - 1))) {
      const auto sign = std::ranges::find(part, "=");
      if (!each.is_function && sign != part.begin() && sign != part.end()) {
        definitions_.try_emplace(sign[-1], Tokens(sign + 1, part.end()));
      }
    }
  }
}

std::optional<int64_t> Constants::value(Tokens expression, const Place& place) const {
  return Evaluator(*this, outline_).whole(expression, place);
}

}  // namespace wf::user
