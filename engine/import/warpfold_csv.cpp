// Warpfold's CSV as runs, with remarks on whatever had to be assumed.
#include "engine/import/warpfold_csv.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "engine/core/axes.hpp"
#include "engine/core/metrics.hpp"
#include "engine/import/cells.hpp"
#include "engine/import/imported_run.hpp"
#include "engine/import/importers.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

bool is_header(const std::vector<std::string>& names) {
  const auto has = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
  // Users' own tables often have a kernel, an n and a time_s too.
  const auto settings = std::ranges::count_if(std::array{"op", "type", "memory"}, has);
  const bool timed = has("time_s") || has("call_time_s");
  return has("kernel") && (timed ? settings >= 2 || has("tool") : settings == 3 && has("status"));
}

bool is_numeric(std::string_view name) {
  constexpr std::array names = {
      "n",         "rel_error",    "time_s",         "call_time_s",        "time_q1_s",
      "time_q3_s", "compute_s",    "bandwidth_gb_s", "throughput_gelem_s", "percent_of_peak",
      "occupancy", "rel_deviation"};
  return std::ranges::find(names, name) != names.end();
}

/// A row of totals, or a few words under the table.
bool describes_no_point(const Sheet& sheet) {
  return std::ranges::all_of(std::array{"op", "type", "memory", "status", "tool"},
                             [&](const char* name) { return word_in(sheet, name).empty(); }) &&
         (sheet.column("op") || sheet.column("status"));
}

enum class Doubt { no_point, date, rate, quartiles, digits };

/// Gathers the rows of one run.
class Gatherer {
 public:
  explicit Gatherer(const Sheet& sheet) {
    run_.origin = Origin::imported;
    run_.imported_from = "CSV";
    const std::string date = word_in(sheet, "date");
    run_.date = date_in(date);
    if (run_.date.empty() && !date.empty()) {
      doubt(Doubt::date, sheet,
            fmt::format("the date {} is unclear, and is left out; write it as 2031-05-17",
                        quote(date)));
    }
    tell_assumptions(sheet);
  }

  void add(const Sheet& sheet) {
    Measurement m = point_in_row(sheet);
    if (const auto [first, is_new] = lines_.try_emplace(m.point, sheet.line()); !is_new) {
      throw InputError(fmt::format(
          "line {} has the same settings as line {}; remove one, or keep the column that tells "
          "them apart (for separate runs, 'run')",
          sheet.line(), first->second));
    }
    check_figures(sheet, m);
    on_device_ = on_device_ || m.point.memory != Memory::host;
    if (const std::string name = word_in(sheet, "hardware"); names_.insert(name).second) {
      append(hardware_, " and ", name);
    }
    run_.points.push_back(std::move(m));
  }

  /// Each kind is told once, with its first line.
  void doubt(Doubt kind, const Sheet& sheet, std::string_view text) {
    if (doubts_.insert(kind).second) {
      remark(run_, fmt::format("Line {}: {}.", sheet.line(), text));
    }
  }

  Run finish() {
    if (on_device_ && !hardware_.empty()) {
      run_.gpu = GpuInfo{.name = hardware_};
    } else {
      run_.platform.cpu = hardware_;
    }
    return std::move(run_);
  }

 private:
  void tell_assumptions(const Sheet& sheet) {
    if (!sheet.column("time_s") && !sheet.column("call_time_s")) {
      throw InputError(fmt::format("line {}: the header has neither 'time_s' nor 'call_time_s'",
                                   sheet.header_line()));
    }
    const auto if_missing = [&](const std::string& name) { return sheet.column(name) ? "" : name; };
    std::string missing = join(std::array{"status", "clock"}, ", ", if_missing);
    for (const Axis& axis : built_in_axes()) {
      // Hardly any kernel has a chunk size, so that column is not missed.
      append(missing, ", ",
             axis.required || axis.optional || axis.id == "chunk" ? "" : if_missing(axis.id));
    }
    if (!missing.empty()) {
      remark(run_, fmt::format("Missing columns, taken at their usual values: {}.", missing));
    }
  }

  /// The rates repeat what the size and the time say, so they show where one was misread or edited.
  void check_figures(const Sheet& sheet, const Measurement& m) {
    const auto& timing = m.timing(m.best_clock());
    if (!timing) {
      return;
    }
    const auto stated = if_real(sheet.number(sheet.column("bandwidth_gb_s")));
    const auto worked_out = metric_of(m, Metric::bandwidth);
    // The margins allow for a sheet that keeps three digits, or two decimals.
    if (stated && worked_out && std::abs(*stated - *worked_out) > 0.02 * *stated + 0.005) {
      doubt(Doubt::rate, sheet,
            fmt::format("the size and the time give {} GB/s, and the file says {}; Warpfold goes "
                        "by the size and the time",
                        format_figure(*worked_out), format_figure(*stated)));
    }
    if (!timing->has_quartiles() && sheet.number(sheet.column("time_q1_s")) &&
        sheet.number(sheet.column("time_q3_s"))) {
      doubt(Doubt::quartiles, sheet, "the time is not between its quartiles, so they are left out");
    }
    // Warpfold writes a small e, so this is a spreadsheet's 4.51E-06.
    if (const std::string time = word_in(sheet, "time_s"); time.find('E') == 4) {
      doubt(
          Doubt::digits, sheet,
          fmt::format("the time {} has only three digits; a spreadsheet may have rounded the times",
                      quote(time)));
    }
  }

  Run run_;
  std::map<Case, size_t> lines_;
  std::set<Doubt> doubts_;
  std::set<std::string> names_;
  std::string hardware_;
  bool on_device_ = false;
};

/// Rows are of one run if they agree in this.
std::vector<std::string> run_key(const Sheet& sheet) {
  std::vector<std::string> key = {std::to_string(sheet.section()), word_in(sheet, "run"),
                                  lower_case(word_in(sheet, "origin")), word_in(sheet, "date")};
  if (word_in(sheet, "device").empty() || word_in(sheet, "tool").empty()) {
    key.push_back(lower_case(word_in(sheet, "hardware")));
  }
  return key;
}

}  // namespace

const SheetKind warpfold_sheet = {is_header, is_numeric};

std::vector<Run> read_warpfold_csv(Sheet& sheet) {
  constexpr size_t most_runs = 1000;
  std::vector<Gatherer> gatherers;
  std::map<std::vector<std::string>, size_t> places;
  for (size_t points = 0; sheet.next();) {
    if (!gatherers.empty() && describes_no_point(sheet)) {
      gatherers.back().doubt(Doubt::no_point, sheet, "this row is no point, and is left out");
      continue;
    }
    require_room(points++);
    const auto [place, is_new] = places.try_emplace(run_key(sheet), gatherers.size());
    if (places.size() > most_runs) {
      throw InputError(
          fmt::format("line {} starts a run beyond the {} allowed; rows of one run have "
                      "the same 'run', 'origin', 'hardware' and 'date'",
                      sheet.line(), most_runs));
    }
    (is_new ? gatherers.emplace_back(sheet) : gatherers[place->second]).add(sheet);
  }
  if (gatherers.empty()) {
    throw InputError(
        fmt::format("it has a header, in line {}, and no whole row", sheet.header_line()));
  }
  std::vector<Run> runs;
  for (Gatherer& gatherer : gatherers) {
    Run& run = runs.emplace_back(gatherer.finish());
    for (const std::string& text : sheet.remarks()) {
      remark(run, text);
    }
  }
  runs.back().complete = !sheet.cut_short();
  return runs;
}

}  // namespace wf
