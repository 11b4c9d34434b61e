#include "engine/import/table_columns.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/core.h>

#include "engine/core/imported.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

constexpr auto table_units = std::to_array<TableUnit>({
    {"ms", " ms msec msecs millis millisec millisecond milliseconds ", 1e-3},
    {"us",
     " us \u00b5s \u03bcs \u039cs usec usecs \u00b5sec micros microsec microsecond microseconds ",
     1e-6},
    {"ns", " ns nsec nsecs nanos nanosec nanosecond nanoseconds ", 1e-9},
    {"s", " s sec secs second seconds ", 1},
    {"GB/s", " gb/s gbs gbps gbyte/s gbytes/s ", 1e9, true},
    {"GiB/s", " gib/s gibs gibps ", 0x1p30, true},
    {"MB/s", " mb/s mbs mbps ", 1e6, true},
    {"TB/s", " tb/s tbs tbps ", 1e12, true},
});

// Words of titles, each between spaces.
constexpr std::string_view kernel_words =
    " kernel kernels name version variant implementation impl method algorithm algo benchmark "
    "function configuration config test label provider approach strategy technique backend ";
constexpr std::string_view time_words = " time times runtime latency duration elapsed timing ";
constexpr std::string_view centre_words = " mean median avg average med p50 ";
constexpr std::string_view rate_words = " bandwidth bw throughput ";
constexpr std::string_view filler_words = " in execution exec effective achieved ";
constexpr std::string_view extreme_words = " min max minimum maximum best worst ";
constexpr std::string_view check_words =
    " correct correctness ok pass passed valid verified check status match ";
constexpr std::string_view repetition_words =
    " run runs trial trials rep reps repeat repeats repetition repetitions iter iters iteration "
    "iterations sample samples index idx unnamed # ";
constexpr std::string_view other_figure_words =
    " std stddev stdev sd dev deviation variance ci p5 p10 p25 p75 p90 p95 p99 q1 q3 iqr noise "
    "speedup flops gflops tflops efficiency occupancy utilization percent pct % error err diff "
    "checksum result expected ratio intensity regs registers launches date timestamp note notes "
    "comment comments remark remarks ";

bool is_among(std::string_view word, std::string_view list) {
  return !word.empty() && word.find(' ') == std::string_view::npos &&
         list.find(fmt::format(" {} ", lower_case(word))) != std::string_view::npos;
}

/// "Mean time (ms)" and "meanTimeMs" both give three words, as they are written. "GB per s" and
/// "gb_s" give the one word "GB/s".
std::vector<std::string> title_words(std::string_view title) {
  std::vector<std::string> pieces(1);
  unsigned char last = 0;
  for (const unsigned char c : title.substr(0, 200)) {
    const bool inside = std::isalnum(c) != 0 || c > 127 || c == '#';
    if (!inside || (std::isupper(c) != 0 && std::islower(last) != 0 && pieces.back() != "Gi")) {
      pieces.emplace_back();
    }
    if (inside || c == '/' || c == '%') {
      pieces.back() += static_cast<char>(c);
    }
    if (!inside) {
      pieces.emplace_back();
    }
    last = c;
  }
  std::erase(pieces, "");
  std::vector<std::string> words;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const size_t next = i + (is_among(pieces[i], " / per ") ? 1 : 0);
    const bool per_second = !words.empty() && !is_among(words.back(), time_words) &&
                            next < pieces.size() && is_among(pieces[next], " s sec second ") &&
                            (next > i || is_among(words.back(), " gb gib mb tb gflop gelem "));
    if (per_second) {
      words.back() += "/s";
      i = next;
    } else if (pieces[i] != "/") {
      words.push_back(pieces[i]);
    }
  }
  return words;
}

bool has_word(std::string_view title, std::string_view list) {
  return std::ranges::any_of(title_words(title),
                             [&](const std::string& word) { return is_among(word, list); });
}

bool is_only(std::string_view title, std::string_view list) {
  const std::vector<std::string> words = title_words(title);
  return !words.empty() &&
         std::ranges::all_of(words, [&](const std::string& word) { return is_among(word, list); });
}

void read_title(PlainColumn& column) {
  bool trimmed = false;
  for (const std::string& word : title_words(column.title)) {
    const TableUnit* unit = find_table_unit(word);
    column.unit = unit != nullptr ? unit : column.unit;
    const bool says_nothing =
        unit != nullptr ||
        std::ranges::any_of(std::array{time_words, centre_words, rate_words, filler_words},
                            [&](std::string_view list) { return is_among(word, list); });
    trimmed = trimmed || says_nothing;
    append(column.label, " ", says_nothing ? "" : word);
  }
  // A name keeps its own punctuation where the unit merely follows it.
  const size_t cut = trimmed ? column.title.find_last_of("_([ ") : std::string::npos;
  const std::string_view start = trim(std::string_view(column.title).substr(0, cut));
  if (join(title_words(start), " ", std::identity()) == column.label) {
    column.label = start;
  }
}

bool is_other_figure(const PlainColumn& column) {
  const auto is_other_rate = [](const std::string& word) {
    return word.ends_with("/s") && find_table_unit(word) == nullptr;
  };
  return has_word(column.title, other_figure_words) ||
         std::ranges::any_of(title_words(column.title), is_other_rate);
}

bool is_free(const PlainColumn& column) {
  return column.role == Role::spare;
}

class RoleGuesser {
 public:
  explicit RoleGuesser(std::vector<PlainColumn>& columns) : columns_(columns) {}

  void guess() {
    give_all(Role::ignored, [](const PlainColumn& c) {
      return c.figures + c.words == 0 || (c.title.empty() && c.is_numeric()) || is_other_figure(c);
    });
    give_first(Role::unit, [](const PlainColumn& c) {
      return !c.is_numeric() && has_word(c.title, " unit units ");
    });
    give_first(Role::check, [](const PlainColumn& c) { return is_only(c.title, check_words); });
    give_first(Role::size, [](const PlainColumn& c) { return names_size(c.title, true); });
    give_first(Role::size, [](const PlainColumn& c) { return names_size(c.title, false); });
    give_first(Role::name,
               [](const PlainColumn& c) { return !c.is_numeric() && names_kernels(c.title); });
    give_first(Role::name,
               [](const PlainColumn& c) { return c.fractions == 0 && names_kernels(c.title); });
    give_first(Role::name, [](const PlainColumn& c) {
      return !c.is_numeric() && !has_word(c.title, " type dtype precision op gpu device size ") &&
             c.figures == 0;
    });
    if (!has(Role::time)) {
      guess_times();
    }
    give_all(Role::ignored, [](const PlainColumn& c) {
      return c.is_numeric() &&
             (c.unit != nullptr || has_word(c.title, rate_words) || has_word(c.title, time_words));
    });
  }

 private:
  bool has(Role role) const { return std::ranges::count(columns_, role, &PlainColumn::role) > 0; }

  template <class Fits>
  void give_all(Role role, Fits fits) {
    for (PlainColumn& column : columns_) {
      column.role = is_free(column) && fits(column) ? role : column.role;
    }
  }

  template <class Fits>
  void give_first(Role role, Fits fits) {
    const auto found =
        std::ranges::find_if(columns_, [&](const PlainColumn& c) { return is_free(c) && fits(c); });
    if (!has(role) && found != columns_.end()) {
      found->role = role;
    }
  }

  void guess_times() {
    give_all(Role::time, [](const PlainColumn& c) {
      return c.figures > 0 &&
             (c.unit != nullptr || has_word(c.title, time_words) || is_only(c.title, centre_words));
    });
    if (has(Role::time)) {
      drop_lesser_times();
      return;
    }
    // Nothing is called a time, so there is a column for each kernel, or for each size.
    const auto first_number = std::ranges::find_if(
        columns_, [](const PlainColumn& c) { return is_free(c) && c.is_numeric(); });
    const auto numbers = std::ranges::count_if(
        columns_, [](const PlainColumn& c) { return is_free(c) && c.is_numeric(); });
    if (!has(Role::size) && numbers > 1 && first_number->fractions == 0 &&
        !size_in_title(first_number->title)) {
      first_number->role = first_number->title.starts_with("column ") ? Role::size : Role::axis;
    }
    give_all(Role::time, [](const PlainColumn& c) {
      return c.is_numeric() && !names_repetition(c.title) &&
             (c.fractions > 0 || !names_launch_setting(c.title));
    });
  }

  /// A median goes before a mean, and either before a minimum and a maximum.
  void drop_lesser_times() {
    const auto is_time = [](const PlainColumn& c) {
      return c.role == Role::time && (c.unit == nullptr || !c.unit->is_rate);
    };
    const auto rank = [](const PlainColumn& c) {
      return has_word(c.title, " median med p50 ") ? 0 : has_word(c.title, extreme_words) ? 2 : 1;
    };
    const auto base_name = [](const PlainColumn& c) {
      return join(title_words(c.label), " ", [](const std::string& word) {
        return is_among(word, extreme_words) ? "" : lower_case(word);
      });
    };
    std::map<std::pair<bool, std::string>, int> best;
    for (const bool dropping : {false, true}) {
      for (PlainColumn& c : columns_) {
        if (c.role == Role::time) {
          int& least = best.try_emplace({is_time(c), base_name(c)}, rank(c)).first->second;
          least = std::min(least, rank(c));
          c.role = dropping && rank(c) > least ? Role::ignored : c.role;
        }
      }
    }
  }

  std::vector<PlainColumn>& columns_;
};

PlainColumn& column_called(std::vector<PlainColumn>& columns, const std::string& text) {
  const auto titled = std::ranges::find(columns, lower_case(text),
                                        [](const PlainColumn& c) { return lower_case(c.title); });
  const size_t number = whole_text_as<size_t>(text).value_or(0);
  if (number >= 1 && number <= columns.size()) {
    return columns[number - 1];
  }
  if (titled == columns.end()) {
    throw InputError(fmt::format(
        "--columns: no column is called {}; there are {}", quote(text),
        join(at_most(columns, 40), ", ", [](const PlainColumn& c) { return quote(c.title); })));
  }
  return *titled;
}

}  // namespace

std::vector<std::string_view> table_unit_ids() {
  std::vector<std::string_view> ids(table_units.size());
  std::ranges::transform(table_units, ids.begin(), &TableUnit::id);
  return ids;
}

const TableUnit* find_table_unit(std::string_view word) {
  const auto* found = std::ranges::find_if(
      table_units, [&](const TableUnit& unit) { return is_among(word, unit.spellings); });
  return found == table_units.end() ? nullptr : found;
}

const TableUnit& parse_table_unit(std::string_view word) {
  const TableUnit* unit = find_table_unit(word);
  return unit != nullptr ? *unit : table_units.at(index_of_id(word, table_unit_ids(), "unit"));
}

std::vector<ColumnChoice> parse_column_choices(std::string_view text) {
  const std::vector<std::string_view> items = split(text, ',');
  const std::vector<Role> roles(chosen_roles.begin(), chosen_roles.end());
  const bool by_order = text.find('=') == std::string_view::npos;
  if (by_order && !items.empty() && items.size() < 3) {
    throw InputError("give the name, the size and the time, or write as in size=N,time=ms");
  }
  std::vector<ColumnChoice> choices;
  for (const std::string_view item : items) {
    const size_t equals = item.find('=');
    if (equals != std::string_view::npos) {
      const size_t role =
          index_of_id(trim(item.substr(0, equals)), ids_of(roles), "kind of column");
      choices.push_back({roles[role], std::string(trim(item.substr(equals + 1)))});
    } else if (by_order) {
      choices.push_back({roles[std::min<size_t>(choices.size(), 2)], std::string(item)});
    } else if (!choices.empty()) {
      choices.push_back({choices.back().role, std::string(item)});  // as in time=Mine,Torch
    } else {
      throw InputError(fmt::format("say what {} is, as in name={}", quote(item), printable(item)));
    }
  }
  if (std::ranges::count(choices, Role::size, &ColumnChoice::role) > 1) {
    throw InputError("only one column can be the size; make the others axes");
  }
  return choices;
}

void assign_roles(std::vector<PlainColumn>& columns, std::span<const ColumnChoice> choices) {
  std::ranges::for_each(columns, read_title);
  for (const ColumnChoice& choice : choices) {
    column_called(columns, choice.column).role = choice.role;
  }
  RoleGuesser(columns).guess();
}

bool names_kernels(std::string_view title) {
  return has_word(title, kernel_words) && !has_word(title, time_words) &&
         !has_word(title, " gpu device host size ") &&
         std::ranges::none_of(title_words(title),
                              [](const auto& w) { return find_table_unit(w) != nullptr; });
}

bool names_repetition(std::string_view title) {
  return has_word(title, repetition_words);
}

std::optional<uint64_t> size_in_title(std::string_view text) {
  std::string spelled(text);
  std::erase(spelled, ' ');
  for (const std::string_view power : {"1<<", "2**"}) {
    if (spelled.starts_with(power)) {
      spelled.replace(0, power.size(), "2^");
    }
  }
  try {
    return spelled.find_first_of("0123456789") == 0 ? std::optional(parse_count(spelled))
                                                    : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace wf
