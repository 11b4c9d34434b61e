#include "engine/user/constants.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <ranges>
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
    {"<<", 5,
     [](int64_t a, int64_t b) {
       return b < 0 || b > 60 ? Number() : product_of(a, int64_t{1} << b);
     }},
    {">>", 5, [](int64_t a, int64_t b) { return b < 0 || b > 60 ? Number() : a >> b; }},
    {"<=", 4, [](int64_t a, int64_t b) { return Number(a <= b); }},
    {">=", 4, [](int64_t a, int64_t b) { return Number(a >= b); }},
    {"==", 3, [](int64_t a, int64_t b) { return Number(a == b); }},
    {"!=", 3, [](int64_t a, int64_t b) { return Number(a != b); }},
    {"&&", 2, [](int64_t a, int64_t b) { return Number(a != 0 && b != 0); }},
    {"||", 1, [](int64_t a, int64_t b) { return Number(a != 0 || b != 0); }},
    {"<", 4, [](int64_t a, int64_t b) { return Number(a < b); }},
    {">", 4, [](int64_t a, int64_t b) { return Number(a > b); }},
    {"+", 6, [](int64_t a, int64_t b) { return Number(a + b); }},
    {"-", 6, [](int64_t a, int64_t b) { return Number(a - b); }},
    {"*", 7, product_of},
    {"/", 7, [](int64_t a, int64_t b) { return b == 0 ? Number() : a / b; }},
    {"%", 7, [](int64_t a, int64_t b) { return b == 0 ? Number() : a % b; }},
});

Number literal_value(Token token) {
  if (token.size() == 3 && token[0] == '\'') {
    return token[1];
  }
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

Number quotient_rounded_up(Number a, Number b) {
  return a >= 0 && b > 0 ? (*a + *b - 1) / *b : Number();
}

/// Up to the comma or semicolon that ends it.
Tokens initialiser_at(Tokens tokens) {
  if (!tokens.empty() && tokens[0] == "{") {
    return tokens.first(std::min(closing(tokens, 0) + 1, tokens.size()));
  }
  const Tokens statement(tokens.begin(), std::ranges::find(tokens, ";"));
  const std::vector<Tokens> parts = split_list(statement);
  return parts.empty() ? Tokens() : parts[0];
}

/// The places of a variable, latest first, except in the other cases of a switch that is still
/// open.
std::vector<size_t> earlier_uses(Tokens before, Token name) {
  std::vector<size_t> places;
  int depth = 0;
  bool in_other_case = false;
  for (size_t at = before.size(); at-- > 1;) {
    const Token token = before[at];
    if (depth == 0 && (token == "{" || token == "case" || token == "default")) {
      in_other_case = token != "{";
    }
    depth = std::max(depth + int{token == "}"} - int{token == "{"}, 0);
    if (token == name && before[at - 1] != "." && !in_other_case) {
      places.push_back(at);
    }
  }
  return places;
}

/// Whether the statement that follows these tokens is the whole body of a while loop.
bool is_in_loop(Tokens before) {
  const auto last = std::ranges::find(before | std::views::reverse, ";").base();
  return has({last, before.end()}, "while");
}

class Evaluator {
 public:
  Evaluator(const Constants& constants, const Outline& outline, bool is_float)
      : constants_(constants), outline_(outline), is_float_(is_float) {}

  Number whole(Tokens tokens, const Place& place) {
    const auto question = std::ranges::find(tokens, "?");
    if (tokens.empty() || --budget_ < 0) {
      return {};
    }
    Tokens rest = tokens;
    const Number value = binary(rest, {place.before, 0, place.cell_bytes, place.values}, 0);
    if (value && !rest.empty() && rest.begin() == question) {
      const auto colon = std::ranges::find(rest, ":");
      return colon == rest.end() ? Number()
             : *value != 0       ? whole({question + 1, colon}, place)
                                 : whole({colon + 1, rest.end()}, place);
    }
    if (place.axis == 0) {
      return rest.empty() ? value : Number();
    }
    // Arithmetic, a member or a call gives a number, which as a dim3 has 1 for y and z.
    if (tokens.size() > 1 && tokens[0] != "dim3" && tokens[0] != "{" && tokens[0] != "(") {
      return value && rest.empty() ? 1 : Number();
    }
    rest = tokens;
    const Number component = unary(rest, place);
    return component && !rest.empty() ? 1 : component;
  }

 private:
  static Tokens take_bracket(Tokens& rest) {
    const size_t end = closing(rest, 0);
    const Tokens inside = rest.subspan(1, end - 1);
    rest = rest.subspan(std::min(end + 1, rest.size()));
    return inside;
  }

  Number binary(Tokens& rest, const Place& place, int least_precedence) {
    is_real_ = false;
    Number left = unary(rest, place);
    while (left && !rest.empty() && *left >= -largest && *left <= largest) {
      const std::string next = spelled(rest.first(std::min<size_t>(rest.size(), 2)));
      const auto* found = std::ranges::find_if(
          binary_operators, [&](const auto& each) { return next.starts_with(each.sign); });
      if (found == binary_operators.end() || found->precedence <= least_precedence) {
        return left;
      }
      rest = rest.subspan(std::min(found->sign.size(), rest.size()));
      const bool left_is_real = is_real_;
      const Number right = binary(rest, place, found->precedence);
      is_real_ = is_real_ || left_is_real;
      left = !right                           ? right
             : found->sign == "/" && is_real_ ? real_quotient(*left, *right)
                                              : found->apply(*left, *right);
    }
    return left && *left >= -largest && *left <= largest ? left : Number();
  }

  Number real_quotient(int64_t a, int64_t b) const {
    return rounds_up_                            ? quotient_rounded_up(a, b)
           : b == 0 || (is_float_ && a % b != 0) ? Number()
                                                 : a / b;
  }

  Number unary(Tokens& rest, const Place& place) {
    if (rest.empty() || --budget_ < 0) {
      return {};
    }
    if (rest[0] == "(") {
      const Tokens inside = take_bracket(rest);
      if (split_list(inside).size() > 1) {  // of dim3 block(16, 16)
        return component(inside, place);
      }
      const Parameter type = parse_parameter(spelled(inside));  // here, `half` is a variable
      return type.bytes != 0 &&
                     std::ranges::all_of(
                         inside, [](Token each) { return is_name(each) || each == "::"; }) &&
                     !has(inside, "half")
                 ? cast(type, unary(rest, place))
                 : whole(inside, place);
    }
    if (rest[0] == "{") {
      return component(take_bracket(rest), place);
    }
    if (rest.size() > 2 && rest[0] == "std" && rest[1] == "::") {
      rest = rest.subspan(2);
    }
    if (rest.size() > 2 && rest[0] == "static_cast") {
      rest = rest.subspan(1);
      const Parameter type = parse_parameter(spelled(take_bracket(rest)));
      return cast(type, unary(rest, place));
    }
    const Token first = rest[0];
    rest = rest.subspan(1);
    if (first == "-") {
      const Number value = unary(rest, place);
      return value ? -*value : value;
    }
    if (!is_name(first)) {
      take_point(rest);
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

  /// The end of 256.0f. A fraction is left over, and so makes the expression unknown.
  void take_point(Tokens& rest) {
    if (!rest.empty() && rest[0] == ".") {
      is_real_ = true;
      rest =
          rest.subspan(rest.size() > 1 && rest[1].find_first_not_of("0f") == Token::npos ? 2 : 1);
    }
  }

  Number cast(const Parameter& type, Number value) {
    is_real_ = type.is_float;
    return value;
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
    if (name == "sizeof") {
      return size_of_type(list, place);
    }
    const std::vector<Tokens> parts = split_list(list);
    const bool outer = std::exchange(rounds_up_, name.starts_with("ceil") && parts.size() == 1);
    const Number a = parts.empty() ? Number() : whole(parts[0], place);
    rounds_up_ = outer;
    if (a && parts.size() == 2) {
      const Number b = whole(parts[1], place);
      return b ? of_two(lower_case(name), *a, *b) : b;
    }
    if (!a || parts.size() != 1) {
      return {};
    }
    if (name == "log2" || name == "log2f") {
      const bool is_whole = outer || std::has_single_bit<uint64_t>(*a);
      return a > 0 && is_whole ? std::bit_width<uint64_t>(*a - 1) : Number();
    }
    const Parameter type = parse_parameter(std::string(name));
    return name == "ceil" || name == "ceilf" ? a : type.bytes != 0 ? cast(type, a) : Number();
  }

  /// Files define their own division that rounds up, under names such as divUp and CEIL_DIV.
  static Number of_two(const std::string& function, int64_t a, int64_t b) {
    if (function == "min" || function == "max") {
      return function == "min" ? std::min(a, b) : std::max(a, b);
    }
    if (function == "pow") {
      return a == 2 && b >= 0 && b <= 60 ? int64_t{1} << b : Number();
    }
    return function == "cdiv" || (has_any(function, {"div"}) && has_any(function, {"up", "ceil"}))
               ? quotient_rounded_up(a, b)
               : Number();
  }

  Number size_of_type(Tokens list, const Place& place) const {
    const Parameter type = parse_parameter(spelled(list));
    const auto is_array_in = [&](Tokens tokens) {
      return !std::ranges::search(tokens, std::array<Token, 2>{list[0], "["}).empty();
    };
    const bool is_other =
        list.size() != 1 || std::ranges::any_of(outline_.declarations(), [&](const auto& each) {
          return (has(each.tokens, "struct") && has(each.names, list[0])) ||
                 is_array_in(each.tokens);
        });
    return type.bytes != 0 ? type.bytes * type.lanes
           : is_other      ? Number()
                           : static_cast<int64_t>(place.cell_bytes);
  }

  Number named(Token name, const Place& place) {
    if (name == "true" || name == "false") {
      return name == "true" ? 1 : 0;
    }
    if (name == "argc") {  // so that `argc > 1 ? atoi(argv[1]) : 256` gives its default
      return 1;
    }
    if (place.values != nullptr && place.values->contains(name)) {
      return place.axis == 0 ? place.values->at(name) : Number();
    }
    return variable(name, place);
  }

  /// The latest value that its function gives it and that can be worked out, or else the file's.
  Number variable(Token name, const Place& place) {
    bool is_local = false;
    bool is_replaced = false;  // by something unknown
    for (const size_t at : earlier_uses(place.before, name)) {
      const Token after = at + 1 < place.before.size() ? place.before[at + 1] : "";
      is_local = is_local || (is_name(place.before[at - 1]) && (after == "," || after == ")"));
      if (const Number value = assigned(place, at)) {
        return is_replaced && place.axis == 0 && *value <= 1 ? Number() : value;  // a placeholder
      }
      const std::string next =
          spelled(place.before.subspan(at + 1, std::min<size_t>(place.before.size() - at - 1, 3)));
      is_replaced =
          is_replaced || (after == "=" && next.size() > 1 && next[1] != '=') ||
          (is_in_loop(place.before.first(at)) && (next == "<<=" || next.starts_with("*=")));
    }
    const auto found = constants_.all().find(name);
    if (found == constants_.all().end() || is_local) {
      return name == "warpSize" ? 32 : Number();
    }
    return whole(found->second, {{}, place.axis, place.cell_bytes, place.values});
  }

  /// For `name = 3`, `name.x = 3` and `dim3 name(3, 4)`, with the name at that place.
  Number assigned(const Place& place, size_t at) {
    Tokens rest = place.before.subspan(at + 1);
    Place earlier = {place.before.first(at), place.axis, place.cell_bytes, place.values};
    if (rest.size() > 3 && rest[0] == "." && rest[1] == std::string{char('x' + place.axis)}) {
      rest = rest.subspan(2);
      if (rest[1] == "=" && (rest[0] == "/" || rest[0] == "*")) {  // block.x /= 2
        const Number old = named(place.before[at], earlier);
        const Number factor = whole(initialiser_at(rest.subspan(2)), {earlier.before});
        return !old || !(factor > 0) ? Number()
               : rest[0] == "/"      ? *old / *factor
                                     : product_of(*old, *factor);
      }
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
  bool is_float_;
  bool is_real_ = false;    // the value that was worked out last is a float
  bool rounds_up_ = false;  // inside ceil()
  int budget_ = 500;        // macros may refer to themselves, or double at each level
};

}  // namespace

Constants::Constants(const Outline& outline) : outline_(outline) {
  for (const auto& [name, value] : outline.macros()) {
    definitions_.try_emplace(name, value);
  }
  for (const Declaration& each : outline.declarations()) {
    if (const Tokens head = each.head(); !each.is_function && head.size() < each.tokens.size() &&
                                         (has(head, "const") || has(head, "constexpr")) &&
                                         is_name(head.back())) {
      definitions_.try_emplace(head.back(),
                               each.tokens.first(each.tokens.size() - 1).subspan(head.size()));
    }
    if (const Tokens tokens = each.tokens;
        each.is_function && !each.has_body && !each.names.empty()) {
      const auto type =
          std::ranges::search(tokens, std::array<Token, 2>{"dim3", each.names.back()});
      if (!type.empty()) {  // the outline takes that variable for a function
        definitions_.try_emplace(each.names.back(), Tokens(type.end(), tokens.end() - 1));
      }
    }
    const Tokens body = each.body();
    const bool is_enum = has(each.head(), "enum") && !body.empty();
    for (const Tokens part : split_list(is_enum ? body.subspan(1, closing(body, 0) - 1)
                                                : each.tokens.first(each.tokens.size() - 1))) {
      const auto sign = std::ranges::find(part, "=");
      if (!each.is_function && sign != part.begin() && sign != part.end()) {
        definitions_.try_emplace(sign[-1], Tokens(sign + 1, part.end()));
      }
    }
  }
}

std::optional<int64_t> Constants::value(Tokens expression, const Place& place) const {
  return Evaluator(*this, outline_, place.is_float).whole(expression, place);
}

}  // namespace wf::user
