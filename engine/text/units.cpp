#include "engine/text/units.hpp"

#include <array>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

struct Suffix {
  std::string_view text;
  uint64_t factor;
};
constexpr std::array<Suffix, 4> binary = {
    {{"Ti", 1ULL << 40}, {"Gi", 1ULL << 30}, {"Mi", 1ULL << 20}, {"Ki", 1ULL << 10}}};
constexpr std::array<Suffix, 4> decimal = {
    {{"T", 1'000'000'000'000}, {"G", 1'000'000'000}, {"M", 1'000'000}, {"k", 1000}}};

// Terms are long doubles, which hold every accepted count exactly and cannot overflow.
std::optional<long double> plain_number(std::string_view text) {
  if (text.empty() || text[0] < '0' || text[0] > '9') {
    return std::nullopt;
  }
  if (const auto integer = whole_text_as<uint64_t>(text)) {
    return *integer;
  }
  return whole_text_as<double>(text);
}

std::optional<long double> term(std::string_view text) {
  text = trim(text);
  if (const size_t caret = text.find('^'); caret != std::string_view::npos) {
    const auto base = plain_number(text.substr(0, caret));
    const auto exponent = plain_number(text.substr(caret + 1));
    return base && exponent ? std::optional(std::pow(*base, *exponent)) : std::nullopt;
  }
  const std::string lower = lower_case(text);
  for (const auto& suffixes : {binary, decimal}) {
    for (const Suffix& suffix : suffixes) {
      if (lower.ends_with(lower_case(suffix.text))) {
        const auto number = plain_number(trim(text.substr(0, text.size() - suffix.text.size())));
        // A product of doubles rounds 1.1M to the whole number that was meant.
        return number
                   ? std::optional<long double>(std::round(*number * suffix.factor * 1024) / 1024)
                   : std::nullopt;
      }
    }
  }
  return plain_number(text);
}

std::optional<long double> expression(std::string_view text) {
  if (const auto single = term(text)) {
    return single;
  }
  const size_t sign = text.find_last_of("+-");
  if (sign == std::string_view::npos) {
    return std::nullopt;
  }
  const auto left = term(text.substr(0, sign));
  const auto right = term(text.substr(sign + 1));
  if (!left || !right) {
    return std::nullopt;
  }
  return text[sign] == '+' ? *left + *right : *left - *right;
}

void append_range(std::string_view text, size_t dots, std::vector<uint64_t>& counts) {
  const size_t colon = text.find(':', dots);
  const std::string_view step =
      colon == std::string_view::npos ? "x2" : trim(text.substr(colon + 1));
  const uint64_t first = parse_count(text.substr(0, dots));
  const uint64_t last = parse_count(text.substr(0, colon).substr(dots + 2));
  const bool multiplies = step.starts_with('x');
  const uint64_t amount = multiplies || step.starts_with('+') ? parse_count(step.substr(1)) : 0;
  if (amount < (multiplies ? 2U : 1U)) {
    throw InputError(
        fmt::format("range {} has a bad step; write :x2 or more to multiply, or :+1 or more to add",
                    quote(text)));
  }
  if (first > last) {
    throw InputError(
        fmt::format("range {} runs backwards; put the smaller end first", quote(text)));
  }
  if (multiplies && first == 0) {
    throw InputError(
        fmt::format("range {} cannot grow from 0 by multiplying; start at 1, or add as in 0..64:+8",
                    quote(text)));
  }
  for (uint64_t count = first;; count = multiplies ? count * amount : count + amount) {
    if (counts.size() == max_points_per_sweep) {
      throw InputError(fmt::format("range {} is too long; a sweep has at most {} points",
                                   quote(text), max_points_per_sweep));
    }
    counts.push_back(count);
    if (multiplies ? count > last / amount : count + amount > last) {
      return;
    }
  }
}

}  // namespace

uint64_t parse_count(std::string_view text) {
  const auto value = expression(trim(text));
  if (!value || *value < 0 || *value != std::floor(*value)) {
    throw InputError(fmt::format(
        "{} is not a count; write a whole number such as 3001, 1e8, 2^24, 2^31-1 or 4Mi",
        quote(text)));
  }
  if (*value > max_count) {
    throw InputError(fmt::format("{} is too large; the most is 2^59", quote(text)));
  }
  return static_cast<uint64_t>(*value);
}

std::vector<uint64_t> parse_counts(std::string_view text) {
  std::vector<uint64_t> counts;
  for (const std::string_view item : split(text, ',')) {
    if (const size_t dots = item.find(".."); dots != std::string_view::npos) {
      append_range(item, dots, counts);
    } else if (item.size() == 3 && item[0] == '0' && !counts.empty()) {
      // Read as a list, 1,000,000 would quietly measure 1 and 0.
      throw InputError(fmt::format(
          "{} seems to have thousands separators, but a comma starts the next count; write 1000000 "
          "or 1e6",
          quote(text)));
    } else {
      counts.push_back(parse_count(item));
    }
  }
  if (counts.empty()) {
    throw InputError("the list is empty; write counts such as 3001,1e8 or 2^10..2^28");
  }
  return counts;
}

double parse_seconds(std::string_view text) {
  const auto seconds = whole_text_as<double>(trim(text));
  if (!seconds || !std::isfinite(*seconds) || *seconds <= 0) {
    throw InputError(
        fmt::format("{} is not a time; write seconds above zero, such as 0.5", quote(text)));
  }
  return *seconds;
}

std::string format_count(uint64_t count) {
  std::string digits = std::to_string(count);
  const size_t significant = digits.find_last_not_of('0') + 1;
  if (significant == 1 && digits.size() > 5) {
    return fmt::format("{}e{}", digits[0], digits.size() - 1);
  }
  for (const Suffix& suffix : binary) {
    if (count >= suffix.factor && count % suffix.factor == 0 && count / suffix.factor < 1024) {
      return fmt::format("{}{}", count / suffix.factor, suffix.text);
    }
  }
  return digits;
}

std::string format_counts(const std::vector<uint64_t>& counts) {
  if (counts.size() > 2 && counts[1] > counts[0]) {
    const uint64_t factor = counts[0] == 0 ? 0 : counts[1] / counts[0];
    const uint64_t step = counts[1] - counts[0];
    bool multiplies = factor > 1;
    bool adds = true;
    for (size_t i = 1; i < counts.size(); ++i) {
      multiplies = multiplies && counts[i] % factor == 0 && counts[i] / factor == counts[i - 1];
      adds = adds && counts[i] == counts[i - 1] + step;
    }
    const std::string range = format_count(counts.front()) + ".." + format_count(counts.back());
    if (multiplies) {
      return factor == 2 ? range : fmt::format("{}:x{}", range, factor);
    }
    if (adds) {
      return range + ":+" + format_count(step);
    }
  }
  return join(counts, ",", format_count);
}

std::string format_bytes(uint64_t bytes) {
  for (const Suffix& suffix : binary) {
    if (bytes >= suffix.factor) {
      const double amount = static_cast<double>(bytes) / static_cast<double>(suffix.factor);
      return bytes % suffix.factor == 0 ? fmt::format("{} {}B", bytes / suffix.factor, suffix.text)
                                        : fmt::format("{} {}B", format_figure(amount), suffix.text);
    }
  }
  return fmt::format("{} B", bytes);
}

std::string format_seconds(double seconds) {
  constexpr std::array units = {"s", "ms", "µs", "ns"};
  size_t unit = 0;
  while (seconds > 0 && seconds < 0.9995 && unit + 1 < units.size()) {
    seconds *= 1000;
    ++unit;
  }
  return format_figure(seconds) + " " + units[unit];
}

std::string format_utc(std::time_t time) {
  std::tm utc{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&time, &utc))};
}

std::string format_figure(double value) {
  const double size = std::abs(value);
  if (size == 0 || !std::isfinite(size)) {
    return fmt::format("{}", value);
  }
  if (size < 1e-3 || size >= 1e7) {
    return fmt::format("{:.2e}", value);
  }
  // The factor moves 9.996 to the decade that it rounds into.
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(size * 1.0005)));
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::string format_rounded(double value) {
  return fmt::format("{:.7g}", value);
}

}  // namespace wf
