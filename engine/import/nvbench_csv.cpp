// NVBench's CSV. It adds a column wherever a row first needs one, so the axes of later benchmarks
// stand among the figures, and nothing in the header marks them.
#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "engine/core/axis_values.hpp"
#include "engine/import/imported_run.hpp"
#include "engine/import/importers.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

bool has_name(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool is_figure(std::string_view name) {
  constexpr std::array plain = {"samples", "noise", "bwutil", "bwpeak", "batch"};
  return std::ranges::find(plain, name) != plain.end() || name.ends_with("sec)") ||
         name.ends_with("(bytes)") || name.ends_with("(%)");
}

/// A row, with the cells that may be axes or may be figures of the benchmark's own.
struct Draft {
  ImportedRow row;
  std::vector<Coordinate> doubtful;
};

class Reader {
 public:
  explicit Reader(const Sheet& sheet) : sheet_(sheet), names_(sheet.names()) {}

  Draft read() const {
    Draft draft{{.name = sheet_.text(sheet_.column("benchmark")),
                 .device = sheet_.count(sheet_.column("device")).value_or(0)},
                {}};
    ImportedRow& row = draft.row;
    if (row.name.empty()) {
      sheet_.refuse(sheet_.column("benchmark"), "and every row needs it");
    }
    if (is_skipped()) {
      row.status = Status::skipped;
      row.note = "NVBench's CSV gives no reason";
    }
    read_axes(draft);
    if (row.status == Status::ok) {
      read_figures(row);
    }
    return draft;
  }

 private:
  bool is_skipped() const {
    const Sheet::Column column = sheet_.column("skipped");
    const std::string word = lower_case(sheet_.text(column));
    if (word != "yes" && word != "true" && word != "no" && word != "false" && !word.empty()) {
      sheet_.refuse(column, "not Yes or No");
    }
    return word == "yes" || word == "true";
  }

  void read_axes(Draft& draft) const {
    const size_t skipped = sheet_.column("skipped").value_or(0);
    for (size_t i = 0; i < names_.size(); ++i) {
      const std::string& name = names_[i];
      const std::string text = sheet_.text(i);
      if (text.empty() || name.empty() || name == "benchmark" || name == "device" ||
          name == "device_name" || name == "skipped" || name.ends_with("(pow2)") ||
          (is_figure(name) && i > skipped)) {
        continue;
      }
      const auto number = sheet_.plain(i);
      const bool after_power = i > 0 && names_[i - 1] == name + "_(pow2)";
      if (after_power) {
        sheet_.count(i);  // refuses one that has lost digits
      }
      const bool sure = i < skipped || after_power || !number || draft.row.status != Status::ok;
      (sure ? draft.row.coordinates : draft.doubtful)
          .push_back({sheet_.titles()[i], number.value_or(text)});
    }
  }

  /// The first column of that name with a value in this row.
  Sheet::Column filled(std::string_view name) const {
    for (size_t i = 0; i < names_.size(); ++i) {
      if (names_[i] == name && sheet_.number(i)) {
        return i;
      }
    }
    return std::nullopt;
  }

  /// Each time has its own "Noise", just after it, and counts the nearest "Samples" before it.
  std::optional<Summary> time(std::string_view name) const {
    const Sheet::Column column = filled(name);
    const auto seconds = if_real(sheet_.number(column));
    if (!seconds) {
      return std::nullopt;
    }
    Summary summary{.seconds = *seconds, .is_mean = true};
    if (*column + 1 < names_.size() && names_[*column + 1] == "noise") {
      summary.deviation = if_finite(sheet_.number(*column + 1));
    }
    for (size_t i = *column; i-- > 0 && !summary.count;) {
      if (names_[i] == "samples") {
        summary.count = sheet_.count(i);
      }
    }
    return summary;
  }

  void read_figures(ImportedRow& row) const {
    row.device_time = time("gpu_time_(sec)");
    row.call_time = time("cpu_time_(sec)");
    if (!row.device_time && !row.call_time) {
      row.device_time = time("batch_gpu_(sec)");
      if (row.device_time) {
        row.coordinates.push_back({"Timing", "batch"});
      }
    }
    row.bytes_per_s = sheet_.number(filled("globalmem_bw_(bytes/sec)"));
    row.items_per_s = sheet_.number(filled("elem/s_(elem/sec)"));
  }

  const Sheet& sheet_;
  const std::vector<std::string>& names_;
};

size_t distinct_points(const std::vector<Draft*>& drafts, std::string_view further_axis) {
  std::set<std::pair<uint64_t, std::vector<Coordinate>>> points;
  for (const Draft* draft : drafts) {
    std::vector<Coordinate> coordinates = draft->row.coordinates;
    std::ranges::copy_if(draft->doubtful, std::back_inserter(coordinates),
                         [&](const Coordinate& c) { return c.axis == further_axis; });
    std::ranges::sort(coordinates);
    points.emplace(draft->row.device, std::move(coordinates));
  }
  return points.size();
}

/// Within one benchmark, a doubtful column is an axis if it is one in another row, or if it tells
/// rows apart that nothing before it does. Adds the others to `unread`.
void decide_axes(const std::vector<Draft*>& drafts, std::set<std::string>& unread) {
  std::set<std::string> sure;
  std::vector<std::string> doubtful;
  for (const Draft* draft : drafts) {
    for (const Coordinate& coordinate : draft->row.coordinates) {
      sure.insert(coordinate.axis);
    }
    for (const Coordinate& coordinate : draft->doubtful) {
      if (doubtful.size() < max_axes && !has_name(doubtful, coordinate.axis)) {
        doubtful.push_back(coordinate.axis);
      }
    }
  }
  std::ranges::stable_partition(doubtful, [&](const auto& axis) { return sure.contains(axis); });
  for (const std::string& axis : doubtful) {
    if (!sure.contains(axis) && distinct_points(drafts, axis) == distinct_points(drafts, "")) {
      unread.insert(axis);
      continue;
    }
    for (Draft* draft : drafts) {
      const auto found = std::ranges::find(draft->doubtful, axis, &Coordinate::axis);
      if (found != draft->doubtful.end() &&
          std::ranges::count(draft->row.coordinates, axis, &Coordinate::axis) == 0) {
        draft->row.coordinates.push_back(*found);
      }
    }
  }
}

std::string late_axes(const Sheet& sheet, const Run& run) {
  const AxisValues axes(all_points(run));
  const auto late = std::span(sheet.titles()).subspan(sheet.column("skipped").value_or(0));
  return join(late, ", ", [&](const std::string& title) {
    return title != "Device" && !axes.values(imported_axis(title)).empty() ? quote(title) : "";
  });
}

void require_times(const Sheet& sheet, const std::vector<ImportedRow>& rows) {
  const auto is_ok = [](const ImportedRow& row) { return row.status == Status::ok; };
  if (std::ranges::any_of(rows, is_ok) && !has_name(sheet.names(), "gpu_time_(sec)") &&
      !has_name(sheet.names(), "cpu_time_(sec)") && !has_name(sheet.names(), "batch_gpu_(sec)")) {
    throw InputError(
        fmt::format("line {}: the header has neither 'GPU Time (sec)' nor 'CPU Time (sec)'",
                    sheet.header_line()));
  }
}

bool is_nvbench_header(const std::vector<std::string>& names) {
  return has_name(names, "benchmark") && has_name(names, "device") && !has_name(names, "kernel") &&
         (has_name(names, "skipped") ||
          std::ranges::any_of(names, [](const auto& name) { return name.ends_with("_(sec)"); }));
}

/// NVBench quotes nothing. A row is pinned at its device's number and at its Yes or No, and only
/// the name and axes of text can hold a comma.
std::optional<size_t> broken_nvbench_cell(const std::vector<std::string>& names,
                                          const std::vector<std::string>& cells) {
  const auto is_number = [&](size_t i) { return number_in(cells[i]).has_value(); };
  const auto skipped = static_cast<size_t>(std::ranges::find(names, "skipped") - names.begin());
  constexpr size_t first_axis = 3;
  if (skipped < first_axis || skipped == names.size() || names[1] != "device") {
    return std::nullopt;
  }
  if (!is_number(1) || is_number(2)) {
    return 0;
  }
  const bool is_late = cells[skipped] == "Yes" || cells[skipped] == "No";
  std::vector<size_t> axes;
  for (size_t i = is_late ? skipped + 1 : first_axis; i < (is_late ? names.size() : skipped); ++i) {
    if (!is_figure(names[i]) && !names[i].ends_with("(pow2)") &&
        !names[i - 1].ends_with("(pow2)") && !cells[i].empty() && !cells[i + 1].empty()) {
      axes.push_back(i);
    }
  }
  if (axes.size() > 1 || is_late) {  // where a number may be a figure, with a decimal comma
    std::erase_if(axes, [&](size_t i) { return is_number(i) || is_number(i + 1); });
  }
  return axes.size() == 1 ? std::optional(axes[0]) : std::nullopt;
}

}  // namespace

const SheetKind nvbench_sheet = {is_nvbench_header, is_figure, broken_nvbench_cell};

Run read_nvbench_csv(Sheet& sheet) {
  std::vector<Draft> drafts;
  std::map<uint64_t, GpuInfo> gpus;
  size_t first_other = 0;  // the line of a row of totals, or the like
  while (sheet.next()) {
    if (sheet.text(sheet.column("device")).empty() && sheet.text(sheet.column("skipped")).empty()) {
      first_other = first_other == 0 ? sheet.line() : first_other;
      continue;
    }
    require_room(drafts.size());
    drafts.push_back(Reader(sheet).read());
    std::string& gpu = gpus[drafts.back().row.device].name;
    gpu = gpu.empty() ? sheet.text(sheet.column("device_name")) : gpu;
  }
  std::map<std::string, std::vector<Draft*>> benchmarks;
  for (Draft& draft : drafts) {
    benchmarks[draft.row.name].push_back(&draft);
  }
  std::set<std::string> unread;
  for (const auto& [name, members] : benchmarks) {
    decide_axes(members, unread);
  }
  std::vector<ImportedRow> rows;
  for (Draft& draft : drafts) {
    normalise_nvbench_axes(draft.row.coordinates);
    rows.push_back(std::move(draft.row));
  }
  require_times(sheet, rows);
  Run run = imported_run(Tool::nvbench, std::move(rows), gpus);
  run.complete = !sheet.cut_short();
  for (const std::string& text : sheet.remarks()) {
    remark(run, text);
  }
  if (first_other > 0) {
    remark(run, fmt::format("Rows with no device, such as line {}, are left out.", first_other));
  }
  if (const std::string late = late_axes(sheet, run); !late.empty()) {
    remark(run, "Taken for axes, though they stand among the figures: " + late + ".");
  }
  if (!unread.empty()) {
    remark(run,
           "Taken for figures rather than axes, and left out: " + join(unread, ", ", quote) + ".");
  }
  return run;
}

}  // namespace wf
