#include "engine/import/cells.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <vector>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

bool all_digits(std::string_view text) {
  return text.find_first_not_of(decimal_digits) == std::string_view::npos;
}

std::string in_ascii(std::string_view cell) {
  std::string text = lower_case(cell);
  for (const auto& [from, to] : std::array<std::pair<std::string_view, const char*>, 5>{
           {{"\u00a0", " "}, {"\u202f", " "}, {"\u2009", " "}, {"\u2019", "'"}, {"\u2212", "-"}}}) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos;) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

std::optional<std::string> ungrouped(std::string_view whole, char mark) {
  const size_t first = whole.find_first_not_of(decimal_digits);
  if (first == std::string_view::npos) {
    return std::string(whole);
  }
  const char separator = whole[first];
  if ((separator != (mark == '.' ? ',' : '.') && separator != ' ' && separator != '\'') ||
      first == 0 || first > 3 || whole[0] == '0' || (whole.size() - first) % 4 != 0) {
    return std::nullopt;
  }
  std::string joined(whole.substr(0, first));
  for (size_t at = first; at < whole.size(); at += 4) {
    if (whole[at] != separator || !all_digits(whole.substr(at + 1, 3))) {
      return std::nullopt;
    }
    joined += whole.substr(at + 1, 3);
  }
  return joined;
}

/// "2031-05-17 11:30:00+02:00" as "2031-05-17T09:30:00Z". Empty for any other shape.
std::string moment_in(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace(text, ' ', 'T');
  std::tm time{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &time);
  rest = rest != nullptr && *rest != '\0' ? strptime(rest, "%z", &time) : rest;
  const auto east_s = time.tm_gmtoff;
  return rest != nullptr && *rest == '\0' && time.tm_year >= 0 ? format_utc(timegm(&time) - east_s)
                                                               : "";
}

}  // namespace

std::optional<std::string> plain_number(std::string_view cell, char mark) {
  constexpr size_t longest = 400;
  if (cell.size() > longest) {
    return std::nullopt;
  }
  const std::string ascii = in_ascii(cell);
  std::string_view text = trim(ascii);
  text.remove_prefix(text.starts_with('\'') ? 1 : 0);
  std::string plain = text.starts_with('-') ? "-" : "";
  text.remove_prefix(text.find_first_of("+-") == 0 ? 1 : 0);
  if (text == "nan" || text == "inf") {
    return plain.append(text);
  }
  const std::string_view mantissa = text.substr(0, text.find('e'));
  const std::string_view exponent = text.substr(mantissa.size());
  const std::string_view whole = mantissa.substr(0, mantissa.find(mark));
  const std::string_view fraction = mantissa.substr(std::min(mantissa.size(), whole.size() + 1));
  // Nothing groups the digits before an exponent.
  const auto joined = exponent.empty() || all_digits(whole) ? ungrouped(whole, mark) : std::nullopt;
  if (!joined || !all_digits(fraction)) {
    return std::nullopt;
  }
  plain.append(*joined).append(fraction.empty() ? "" : ".").append(fraction).append(exponent);
  return whole_text_as<double>(plain) ? std::optional(plain) : std::nullopt;
}

std::pair<std::string_view, std::string_view> split_unit(std::string_view cell) {
  const size_t end = cell.find_last_of(decimal_digits) + 1;
  std::string_view unit = cell.substr(end);
  for (const std::string_view gap : {".", " ", "\u00a0", "\u202f"}) {
    unit.remove_prefix(unit.starts_with(gap) ? gap.size() : 0);
  }
  if (end == 0 || trim(unit).empty()) {
    return {cell, {}};
  }
  return {cell.substr(0, end), trim(unit)};
}

bool is_figure_cell(std::string_view cell) {
  const auto [digits, unit] = split_unit(cell);
  return unit.size() <= 8 && unit.find(' ') == std::string_view::npos &&
         (plain_number(digits, '.') || plain_number(digits, ','));
}

bool means_nothing(std::string_view cell) {
  constexpr std::array words = {"",     "na", "n/a", "#n/a",   "null",
                                "none", "-",  "--",  "\u2013", "\u2014"};
  return std::ranges::find(words, lower_case(cell.substr(0, 5))) != words.end();
}

bool hides_digits(std::string_view plain) {
  const size_t e = plain.find('e');
  if (e == std::string_view::npos || e == 1 || whole_text_as<double>(plain) == 0.0) {
    return false;
  }
  const size_t point = plain.find('.');
  const std::string_view exponent = plain.substr(plain[e + 1] == '+' ? e + 2 : e + 1);
  const auto decimals = static_cast<int64_t>(point == std::string_view::npos ? 0 : e - point - 1);
  return whole_text_as<int64_t>(exponent).value_or(0) > decimals;
}

std::string date_in(std::string_view cell) {
  if (std::string moment = moment_in(cell); !moment.empty()) {
    return moment;
  }
  std::string day(cell.substr(0, cell.find_first_of(" Tt")));
  const bool dotted = day.find('.') != std::string::npos;
  std::ranges::replace_if(day, [](char c) { return c == '.' || c == '/'; }, '-');
  const std::vector<std::string_view> parts = split(day, '-');
  if (parts.size() != 3) {
    return {};
  }
  std::array<int, 3> date{};  // to be year, month and day
  std::ranges::transform(parts, date.begin(),
                         [](auto part) { return whole_text_as<int>(part).value_or(0); });
  if (parts[0].size() != 4) {
    std::ranges::reverse(date);
    if (parts[2].size() != 4 ||
        (!dotted && date[1] != date[2] && std::max(date[1], date[2]) <= 12)) {
      return {};
    }
    if (date[1] > 12) {
      std::swap(date[1], date[2]);
    }
  }
  const bool real =
      date[0] >= 1970 && date[1] >= 1 && date[1] <= 12 && date[2] >= 1 && date[2] <= 31;
  return real ? fmt::format("{}-{:02}-{:02}", date[0], date[1], date[2]) : "";
}

}  // namespace wf
