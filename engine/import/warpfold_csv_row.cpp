// One row of Warpfold's CSV as a point.
#include <algorithm>

#include <fmt/core.h>

#include "engine/core/axes.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/import/warpfold_csv.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// The sheet's present row, by the names of its columns.
class Cells {
 public:
  explicit Cells(const Sheet& sheet) : sheet_(sheet) {}

  bool has(std::string_view name) const { return sheet_.column(name).has_value(); }
  std::string word(std::string_view name) const { return word_in(sheet_, name); }
  std::optional<double> number(std::string_view name) const {
    return sheet_.number(sheet_.column(name));
  }
  std::optional<uint64_t> count(std::string_view name, uint64_t most = ~uint64_t{0}) const {
    return sheet_.count(sheet_.column(name), most);
  }

  [[noreturn]] void refuse(std::string_view name, std::string_view problem) const {
    if (!has(name)) {
      throw InputError(fmt::format("line {}: the header has no column '{}', which line {} needs",
                                   sheet_.header_line(), name, sheet_.line()));
    }
    sheet_.refuse(sheet_.column(name), problem);
  }

  /// The place of the cell's word among `ids`.
  std::optional<size_t> choice(std::string_view name,
                               const std::vector<std::string_view>& ids) const {
    const std::string text = lower_case(word(name));
    const auto found = std::ranges::find(ids, text);
    if (found == ids.end() && !text.empty()) {
      refuse(name, "not one of " + join(ids, ", ", std::identity()));
    }
    return text.empty() ? std::nullopt : std::optional<size_t>(found - ids.begin());
  }

  /// A blank cell is refused. A missing column is too, unless there is a value to assume.
  template <class Enum>
  Enum id(std::string_view name, std::optional<Enum> assumed = {}) const {
    const auto place = choice(name, ids_of<Enum>());
    if (!place && (has(name) || !assumed)) {
      refuse(name, "and this row needs it");
    }
    return place ? every<Enum>()[*place] : *assumed;
  }

  std::optional<double> amount(std::string_view name) const {
    const auto figure = number(name);
    if (figure && !if_finite(figure)) {
      refuse(name, "not a finite number from 0 up");
    }
    return figure;
  }

  std::optional<double> seconds(std::string_view name) const {
    const auto figure = amount(name);
    if (figure == 0.0) {
      refuse(name,
             "and a time is above zero; if it was rounded, give that column a scientific "
             "format and save the sheet again");
    }
    return figure;
  }

  Value value(std::string_view name, bool is_digest) const {
    const std::string text = word(name);
    const auto plain = is_digest ? std::nullopt : sheet_.plain(sheet_.column(name));
    if (!plain) {
      return text.empty() ? Value() : Value(text);
    }
    if (const auto natural = whole_text_as<uint64_t>(*plain)) {
      return *natural;
    }
    const auto integer = whole_text_as<int64_t>(*plain);
    return integer && *integer != 0 ? Value(*integer) : Value(*whole_text_as<double>(*plain));
  }

 private:
  const Sheet& sheet_;
};

std::vector<Coordinate> coordinates_in(const Cells& cells) {
  const std::string text = cells.word("axes");
  std::vector<Coordinate> coordinates(text.empty() ? 0 : 1);
  bool in_value = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '=' && !in_value) {
      in_value = true;
    } else if (text[i] == ';' && in_value && coordinates.size() <= max_axes) {
      in_value = false;
      coordinates.emplace_back();
      i += text[i + 1] == ' ' ? 1 : 0;
    } else {
      i += text[i] == '\\' && i + 1 < text.size() ? 1 : 0;
      (in_value ? coordinates.back().value : coordinates.back().axis) += text[i];
    }
  }
  if (!text.empty() && !in_value) {
    cells.refuse("axes", "not a list such as 'T=F32; Elements=1024'");
  }
  return coordinates;
}

Case case_in(const Cells& cells, std::string kernel) {
  Case point;
  // A spreadsheet's user may have changed the letter case of everything.
  point.kernel =
      find_kernel(lower_case(kernel)) != nullptr ? lower_case(kernel) : std::move(kernel);
  for (const Axis& axis : built_in_axes().subspan(1)) {
    if (axis.field.is_text) {
      if (const std::string text = cells.word(axis.id); !text.empty()) {
        axis.field.set(point, text);
      }
      continue;
    }
    const auto count = axis.is_count() ? cells.count(axis.id, axis.most_in_file()) : std::nullopt;
    const auto choice =
        axis.is_count() ? std::nullopt : cells.choice(axis.id, axis.field.choices());
    if (count || choice) {
      axis.field.set(point, count ? Value(*count) : std::string(axis.field.choices()[*choice]));
    } else if (axis.required || (!axis.is_count() && cells.has(axis.id))) {
      cells.refuse(axis.id, "and this row needs it");
    }
  }
  if (needs_source(point.pattern)) {
    point.source = cells.word("source");
  }
  return point;
}

/// That of "time_s".
Clock clock_in(const Cells& cells, const Case& point) {
  if (const auto place = cells.choice("clock", {"device", "call", "manual", "real", "reported"})) {
    return *place % 2 == 0 ? Clock::device : Clock::call;
  }
  if (const auto call = cells.seconds("call_time_s")) {
    return call == cells.seconds("time_s") ? Clock::call : Clock::device;
  }
  const bool ungated = point.memory == Memory::host || point.memory == Memory::pageable ||
                       point.kernel.starts_with("thrust");
  return ungated ? Clock::call : Clock::device;
}

void read_times(const Cells& cells, Measurement& m) {
  const bool is_mean = cells.choice("statistic", {"median", "mean"}) == 1U;
  if (const auto call = cells.seconds("call_time_s")) {
    m.call_time = Timing::from_summary({.seconds = *call, .is_mean = is_mean});
  }
  const auto seconds = cells.seconds("time_s");
  if (!seconds) {
    return;
  }
  Summary summary{.seconds = *seconds,
                  .is_mean = is_mean,
                  .deviation = cells.amount("rel_deviation"),
                  .count = cells.count("samples"),
                  .throttled = cells.count("throttled"),
                  .contended = cells.count("contended")};
  const auto lower = cells.seconds("time_q1_s");
  const auto upper = cells.seconds("time_q3_s");
  if (lower && upper && *lower <= *seconds && *seconds <= *upper) {
    summary.quartiles = {*lower, *upper};
  }
  (clock_in(cells, m.point) == Clock::device ? m.device_time : m.call_time) =
      Timing::from_summary(summary);
}

void read_peak(const Cells& cells, Measurement& m) {
  const auto percent = if_real(cells.number("percent_of_peak"));
  const auto bandwidth = if_real(cells.number("bandwidth_gb_s"));
  if (percent && bandwidth) {
    // Six digits are all that a peak has, and let the points of a run agree on it again.
    m.peak_gb_s = whole_text_as<double>(fmt::format("{:.6g}", 100 * *bandwidth / *percent));
  }
}

void read_details(const Cells& cells, Measurement& m) {
  const bool is_digest = !is_fold(m.point.op) || !m.point.is_whole() || m.point.op == Op::minmax;
  m.result = cells.value("result", is_digest);
  m.expected = cells.value("expected", is_digest);
  m.rel_error = cells.number("rel_error");
  const std::vector<std::string_view> flags = {"no", "yes",    "false", "true", "0",
                                               "1",  "falsch", "wahr",  "faux", "vrai"};
  m.cached = cells.choice("cached", flags).value_or(0) % 2 == 1;

  Phases phases;
  if (std::ranges::all_of(every<Phase>(), [&](Phase phase) {
        const auto seconds = cells.amount(fmt::format("{}_s", id_of(phase)));
        phases[phase] = seconds.value_or(0);
        return seconds.has_value();
      })) {
    m.phases = phases;
  }
  // These are shown with a few digits only, so they may have lost the others.
  const auto before = cells.amount("card_free_before_bytes");
  const auto during = cells.amount("card_free_during_bytes");
  const auto after = cells.amount("card_free_after_bytes");
  if (before && during && after && std::max({*before, *during, *after}) < 0x1p63) {
    m.device_free = {static_cast<uint64_t>(*before), static_cast<uint64_t>(*during),
                     static_cast<uint64_t>(*after)};
  }
  const auto sm_clock = cells.count("sm_clock_mhz");
  const auto memory_clock = cells.count("memory_clock_mhz");
  if (sm_clock && memory_clock) {
    m.clocks = {*sm_clock, *memory_clock};
  }
  for (const MetricInfo& metric : counter_metrics()) {
    if (const auto value = cells.amount(metric.csv_column)) {
      m.counters[metric.value] = *value;
    }
  }
  const auto registers = cells.count("registers");
  const auto shared = cells.count("shared_bytes");
  const auto occupancy = cells.amount("occupancy");
  const auto launches = cells.count("launches");
  if (registers && shared && occupancy && launches) {
    m.usage = {*registers,
               *shared,
               *occupancy,
               *launches,
               cells.count("grid").value_or(0),
               cells.count("block_threads").value_or(0)};
  }
}

Imported imported_in(const Cells& cells) {
  const auto per_s = [&](std::string_view name) {
    const auto billions = if_real(cells.amount(name));
    return billions ? if_real(*billions * 1e9) : std::nullopt;
  };
  return {cells.id<Tool>("tool"), per_s("bandwidth_gb_s"), per_s("throughput_gelem_s")};
}

}  // namespace

std::string word_in(const Sheet& sheet, std::string_view column) {
  const std::string text = sheet.text(sheet.column(column));
  return text == "NA" ? "" : text;
}

Measurement point_in_row(const Sheet& sheet) {
  const Cells cells(sheet);
  std::string kernel = sheet.text(sheet.column("kernel"));
  if (kernel.empty()) {
    cells.refuse("kernel", "and every row needs it");
  }
  Measurement m{.status = cells.id<Status>("status", Status::ok), .note = cells.word("note")};
  if (cells.word("tool").empty()) {
    m.point = case_in(cells, std::move(kernel));
    read_details(cells, m);
  } else {
    const auto device = cells.count("device");
    m.point = imported_case(
        kernel, {coordinates_in(cells), device.value_or(0), device ? cells.word("hardware") : ""});
    m.imported = SharedOptional(imported_in(cells));
  }
  read_times(cells, m);
  read_peak(cells, m);
  if (!cells.has("status")) {
    const bool timed = m.device_time || m.call_time || (m.imported && m.imported->bytes_per_s);
    m.status = timed ? Status::ok : Status::skipped;
    append(m.note, "; ", timed ? "the file does not say whether the result was right" : "");
  }
  return m;
}

}  // namespace wf
