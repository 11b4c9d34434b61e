#include "engine/session/open_runs.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include <fmt/chrono.h>

#include "engine/formats/built_in.hpp"
#include "engine/import/open.hpp"
#include "engine/plot/overlay.hpp"
#include "engine/session/attempts.hpp"
#include "engine/session/freeing.hpp"
#include "engine/session/measuring_again.hpp"

namespace wf {
namespace {

/// A run's date in local time, with the day unless that is today.
std::string short_time(const std::string& date) {
  tm then{};
  if (strptime(date.c_str(), "%FT%T", &then) == nullptr) {
    return {};
  }
  const time_t moment = timegm(&then);
  const time_t now = time(nullptr);
  tm today{};
  localtime_r(&moment, &then);
  localtime_r(&now, &today);
  return then.tm_year == today.tm_year && then.tm_yday == today.tm_yday
             ? fmt::format("{:%H:%M:%S}", then)
             : fmt::format("{:%m-%d %H:%M}", then);
}

}  // namespace

std::string OpenRun::name() const {
  if (path.empty() && !title.empty()) {
    return title;
  }
  if (!path.empty() && !path.starts_with(recorded_prefix)) {
    return path.substr(path.rfind('/') + 1);
  }
  const Preset* preset = find_preset(run->preset);
  const std::string what = preset != nullptr           ? preset->title
                           : run->user_kernels.empty() ? "Custom sweep"
                                                       : run->user_kernels.back().file_name;
  const std::string gpu = hardware_name(*run);
  return what + ", " +
         (run->origin == Origin::recorded ? gpu.substr(0, gpu.find(' ')) : short_time(run->date));
}

std::vector<OpenRun> read_runs(const std::string& path, const TableOptions& options) {
  std::vector<Run> runs = open_runs(path, options);
  std::vector<OpenRun> found;
  found.reserve(runs.size());
  for (Run& run : runs) {
    found.push_back({share_large(std::move(run)),
                     runs.size() > 1 ? fmt::format("{}#{}", path, found.size() + 1) : path});
  }
  return found;
}

int OpenRuns::row_of(unsigned id) const {
  const auto found = std::ranges::find(entries_, id, &OpenRun::id);
  return found == entries_.end() ? -1 : static_cast<int>(found - entries_.begin());
}

std::string OpenRuns::path_of(const Run& run) const {
  const auto found =
      std::ranges::find_if(entries_, [&](const OpenRun& entry) { return entry.run.get() == &run; });
  return found == entries_.end() || found->recovery ? "" : found->path;
}

std::vector<OpenRun> OpenRuns::unsaved() const {
  std::vector<OpenRun> found = entries_;
  std::erase_if(found, [](const OpenRun& entry) { return !entry.recovery; });
  return found;
}

int OpenRuns::row_for_attempt(const Run& here, const std::string& document,
                              const std::string& file_name, Op op) const {
  int found = -1;
  for (int row = 0; row < size(); ++row) {
    if ((found < 0 || row == current_row()) && at(row).document == document &&
        takes_attempt(*run(row), here, file_name, op)) {
      found = row;
    }
  }
  return found;
}

std::vector<int> OpenRuns::overlaid_rows() const {
  std::vector<int> rows;
  for (int row = size() - 1; row >= 0; --row) {
    if (entries_[row].ticked) {
      rows.push_back(row);
    }
  }
  return rows;
}

Overlay OpenRuns::overlay_of(const std::vector<int>& rows) const {
  Overlay overlay;
  for (const int row : rows) {
    overlay.runs.push_back(run(row));
    overlay.names.push_back(at(row).path.empty() ? at(row).name() : at(row).path);
  }
  overlay.names = file_labels(overlay.names);
  return overlay;
}

void OpenRuns::show(int row) {
  if (row >= 0 && !at(row).ticked) {
    for (OpenRun& entry : entries_) {
      entry.ticked = &entry == &entries_[row];
    }
  }
  selection_.set_overlay(overlay_of(overlaid_rows()));
  const unsigned id = row < 0 ? 0 : at(row).id;
  if (std::exchange(current_, id) != id) {
    selection_.show_run(row < 0 ? std::make_shared<const Run>() : run(row));
    current_changed();
  } else if (row >= 0 && selection_.run() != run(row)) {
    selection_.update_run(run(row));
  }
  changed();
}

bool OpenRuns::tick(int row, bool ticked) {
  if (!ticked && overlaid_rows().size() < 2) {
    return false;
  }
  entries_.at(row).ticked = ticked;
  // What the user has put together must outlast the next experiment that is looked at.
  for (OpenRun& entry : entries_) {
    entry.browsed = entry.browsed && !(ticked && entry.ticked);
  }
  show(!ticked && row == current_row() ? overlaid_rows().back() : current_row());
  return true;
}

void OpenRuns::tick_all(bool ticked) {
  for (OpenRun& entry : entries_) {
    entry.ticked = ticked;
  }
  show(current_row());
}

void OpenRuns::add(OpenRun entry) {
  entry.id = ++last_id_;
  entry.document = entry.document.empty() ? "run " + std::to_string(entry.id) : entry.document;
  before_adding();
  entries_.insert(entries_.begin(), std::move(entry));
  after_adding();
}

void OpenRuns::remove(int row) {
  before_removing(row);
  entries_.erase(entries_.begin() + row);
  after_removing();
}

void OpenRuns::admit(std::vector<OpenRun> arrivals, Arrival arrival) {
  if (arrivals.empty()) {
    return;
  }
  const bool shows = arrival != Arrival::beside;
  for (OpenRun& old : entries_) {
    old.ticked = old.ticked && !shows;
  }
  for (OpenRun& entry : arrivals) {
    entry.ticked = shows;
    entry.browsed = arrival != Arrival::opened;
    add(entry);
  }
  if (shows) {
    show(0);
  }
  for (int row = size() - 1; shows && row >= std::ssize(arrivals); --row) {
    // A file that has changed since holds other figures, so both stay.
    const OpenRun& old = entries_[row];
    const auto same = [&](const OpenRun& entry) {
      return old.path == entry.path && !old.recovery && old.run->date == entry.run->date &&
             old.run->points.size() == entry.run->points.size();
    };
    if (std::ranges::any_of(arrivals, same) || (old.browsed && arrival == Arrival::browsed)) {
      remove(row);
    }
  }
  changed();
}

void OpenRuns::restore(const std::vector<OpenRun>& found, bool show_newest) {
  for (const OpenRun& entry : found) {
    add(entry);
  }
  show(show_newest && live_ == 0 ? 0 : current_row());
}

void OpenRuns::forget_recovery(int row) {
  if (const auto file = std::exchange(entries_[row].recovery, nullptr)) {
    remove_file(file);
  }
}

bool OpenRuns::mark_saved(const OpenRun& written, const std::string& path) {
  const int row = row_of(written.id);
  if (row < 0 || live(row) || run(row) != written.run) {
    return false;
  }
  entries_[row].path = path;
  entries_[row].browsed = false;
  forget_recovery(row);
  show(current_row());
  return true;
}

void OpenRuns::discard(int row) {
  if (live(row)) {
    return;
  }
  forget_recovery(row);
  if (!tick(row, false) && row == current_row()) {
    show(row + 1 < size() ? row + 1 : row - 1);
  }
  remove(row);
  changed();
}

void OpenRuns::amend_next(int row) {
  const std::string name = at(row).name();
  amended_ = {.run = run(row), .title = name.ends_with(" (again)") ? name : name + " (again)"};
}

void OpenRuns::update_live(const RunPtr& measured) {
  RunPtr run = amended_.run ? share_large(with_points_again(*amended_.run, *measured)) : measured;
  run = extended_.run ? share_large(with_attempt(*extended_.run, *run)) : run;
  const bool begins = live_ == 0;
  if (const int row = row_of(extended_.id); begins && row >= 0 && at(row).recovery) {
    live_ = extended_.id;
  } else if (begins) {
    live_ = last_id_ + 1;
    add({.run = run,
         .recovery = RecoveryFile::create(recovery_folder_),
         .title = amended_.title,
         .document = extended_.document});
  }
  entries_.at(row_of(live_)).run = run;
  const bool is_attempt = !amended_.run && !measured->user_kernels.empty();
  if (begins && is_attempt) {
    show_attempts(live_);
  }
  show(begins && !is_attempt ? row_of(live_) : current_row());
}

void OpenRuns::end_live() {
  extended_ = {};
  amended_ = {};
  if (std::exchange(live_, 0) != 0) {
    changed();
  }
}

void OpenRuns::show_attempts(unsigned id) {
  const bool displaces = std::exchange(attempts_, id) != current_ && id != current_;
  if (!editing_ && current_ != 0) {
    return;
  }
  if (displaces) {
    displaced_.clear();
    for (const int row : overlaid_rows()) {
      displaced_.push_back(at(row).id);
    }
    displaced_.push_back(current_);
  }
  show(row_of(id));
}

void OpenRuns::set_editing(bool editing) {
  if (std::exchange(editing_, editing) == editing) {
    return;
  }
  const std::vector<unsigned> displaced = std::exchange(displaced_, {});
  if (editing) {
    // A run with attempts of its own, such as a hand-in, is the one that the user wants to edit.
    if (row_of(attempts_) >= 0 && selection_.run()->user_kernels.empty()) {
      show_attempts(attempts_);
    }
  } else if (current_ == attempts_ && !displaced.empty() && row_of(displaced.back()) >= 0) {
    for (OpenRun& entry : entries_) {
      entry.ticked = std::ranges::count(displaced, entry.id) > 0;
    }
    show(row_of(displaced.back()));
  }
}

}  // namespace wf
