#include "ui/session/run_store.hpp"

#include <QDateTime>
#include <QFileInfo>
#include <algorithm>
#include <utility>

#include "engine/formats/built_in.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/import/open.hpp"
#include "engine/plot/wording.hpp"
#include "engine/session/attempts.hpp"
#include "engine/session/measuring_again.hpp"
#include "engine/text/errors.hpp"
#include "ui/session/freeing.hpp"
#include "ui/session/recovery_file.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

QString usual_name(const Run& run, const std::string& path) {
  if (!path.empty() && !path.starts_with(recorded_prefix)) {
    return QFileInfo(shown(path)).fileName();
  }
  const Preset* preset = find_preset(run.preset);
  const QString title = preset != nullptr          ? shown(preset->title)
                        : run.user_kernels.empty() ? "Own sweep"
                                                   : shown(run.user_kernels.back().file_name);
  if (run.origin == Origin::recorded) {
    return title + ", " + shown(hardware_name(run)).section(' ', 0, 0);
  }
  const QDateTime date = QDateTime::fromString(shown(run.date), Qt::ISODate).toLocalTime();
  return title + ", " +
         date.toString(date.date() == QDate::currentDate() ? "HH:mm:ss" : "MM-dd HH:mm");
}

}  // namespace

RunStore::RunStore(Selection& selection, QString recovery_folder)
    : selection_(selection),
      folder_(std::move(recovery_folder)),
      reader_([this](const QString& text) { emit problem(text); }),
      writer_([this](const QString& text) { emit problem(text); }),
      autosaver_([this](const QString& text) {
        if (!std::exchange(told_autosave_failure_, true)) {
          emit problem("the measurements cannot be kept for the next start, so save them: " + text);
        }
      }) {}

RunStore::~RunStore() = default;

int RunStore::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

QVariant RunStore::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const Entry& entry = entries_.at(index.row());
  if (role == Qt::DisplayRole) {
    const QString state = entry.id == live_ ? "Measuring" : "Unsaved";
    return (entry.recovery ? state : shown(capitalised(id_of(entry.run->origin)))) + ": " +
           name_of(entry);
  }
  if (role == Qt::CheckStateRole) {
    return entry.ticked ? Qt::Checked : Qt::Unchecked;
  }
  if (role == Qt::ToolTipRole) {
    return plain_tip((shown(describe_origin(*entry.run)) + "\n" +
                      shown(describe_versions(entry.run->platform)) + "\n" +
                      shown(counted(entry.run->points.size(), "point")) + "\n" + shown(entry.path))
                         .trimmed());
  }
  return {};
}

QString RunStore::name_of(const Entry& entry) {
  return entry.path.empty() && !entry.name.isEmpty() ? entry.name
                                                     : usual_name(*entry.run, entry.path);
}

int RunStore::row_of(unsigned id) const {
  const auto found = std::ranges::find(entries_, id, &Entry::id);
  return found == entries_.end() ? -1 : static_cast<int>(found - entries_.begin());
}

std::string RunStore::path_of(const Run& run) const {
  const auto found =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.run.get() == &run; });
  return found == entries_.end() || found->recovery ? "" : found->path;
}

void RunStore::show(int row) {
  if (row >= 0 && !entries_.at(row).ticked) {
    for (Entry& entry : entries_) {
      entry.ticked = &entry == &entries_[row];
    }
  }
  publish();
  const unsigned id = row < 0 ? 0 : entries_[row].id;
  if (std::exchange(current_, id) != id) {
    selection_.show_run(row < 0 ? std::make_shared<const Run>() : entries_[row].run);
    emit current_changed();
  }
  emit changed();
}

void RunStore::add(Entry entry) {
  entry.id = ++last_id_;
  beginInsertRows({}, 0, 0);
  entries_.insert(entries_.begin(), std::move(entry));
  endInsertRows();
}

void RunStore::remove(int row) {
  beginRemoveRows({}, row, row);
  entries_.erase(entries_.begin() + row);
  endRemoveRows();
}

void RunStore::open(const std::string& path) {
  open_together({path});
}

void RunStore::open_together(const std::vector<std::string>& paths) {
  std::vector<std::string> runs;
  for (const std::string& path : paths) {
    if (extension_of(path) == ".cu") {
      emit source_offered(QString::fromStdString(path));
    } else {
      runs.push_back(path);
    }
  }
  if (!runs.empty()) {
    load(runs, Arrival::opened);
  }
}

void RunStore::browse(const std::vector<std::string>& paths) {
  load(paths, Arrival::browsed);
}

void RunStore::browse_beside(const std::string& path) {
  load({path}, Arrival::beside);
}

void RunStore::load(const std::vector<std::string>& paths, Arrival arrival) {
  reader_.run([this, paths, arrival] {
    std::vector<Entry> found;
    QStringList failures;
    for (const std::string& path : paths) {
      try {
        std::vector<Run> runs = open_runs(path);
        for (size_t i = 0; i < runs.size(); ++i) {
          const std::string name = runs.size() > 1 ? path + "#" + std::to_string(i + 1) : path;
          found.push_back({share_large(std::move(runs[i])), name, {}, arrival != Arrival::opened});
        }
      } catch (const InputError& error) {
        failures << shown(error.what());
      }
    }
    return [this, found, failures, arrival] {
      admit(found, arrival);
      if (!failures.empty()) {
        emit problem(failures.size() == 1
                         ? failures.front()
                         : QString("%1 files were not opened: ").arg(failures.size()) +
                               failures.join("; "));
      }
    };
  });
}

void RunStore::admit(std::vector<Entry> arrivals, Arrival arrival) {
  if (arrivals.empty()) {
    return;
  }
  const bool shows = arrival != Arrival::beside;
  for (Entry& old : entries_) {
    old.ticked = old.ticked && !shows;
  }
  const unsigned last_old = last_id_;
  for (Entry& entry : arrivals) {
    entry.ticked = shows;
    add(entry);
    if (!entry.path.starts_with(recorded_prefix)) {
      emit used_file(QString::fromStdString(entry.path));
    }
  }
  if (shows) {
    show(0);
  }
  for (int row = rowCount({}) - 1; shows && row > 0; --row) {
    // A file that has changed since holds other figures, so both stay.
    const Entry& old = entries_[row];
    const auto same = [&](const Entry& entry) {
      return old.path == entry.path && !old.recovery && old.run->date == entry.run->date &&
             old.run->points.size() == entry.run->points.size();
    };
    if (old.id <= last_old &&
        (std::ranges::any_of(arrivals, same) || (old.browsed && arrival == Arrival::browsed))) {
      remove(row);
    }
  }
  emit changed();
}

void RunStore::restore_unsaved(bool show_newest) {
  reader_.run([this, show_newest, folder = folder_] {
    std::vector<Entry> found;
    QString failure;
    for (const auto& file : RecoveryFile::abandoned(folder)) {
      try {
        found.push_back({file->read(), {}, file});
      } catch (const InputError& error) {
        failure = "an unsaved run was left where it is: " + shown(error.what());
      }
    }
    return [this, found, failure, show_newest] {
      for (const Entry& entry : found) {
        add(entry);
      }
      if (!found.empty()) {
        show(show_newest && live_ == 0 ? 0 : current_row());
        emit restored(static_cast<int>(found.size()));
      }
      if (!failure.isEmpty()) {
        emit problem(failure);
      }
    };
  });
}

void RunStore::amend_next(int row) {
  const QString name = name_of(entries_.at(row));
  amended_ = {.run = entries_[row].run,
              .name = name.endsWith(" (again)") ? name : name + " (again)"};
}

void RunStore::update_live(const RunPtr& measured) {
  RunPtr run = amended_.run ? share_large(with_points_again(*amended_.run, *measured)) : measured;
  run = extended_.run ? share_large(with_attempt(*extended_.run, *run)) : run;
  if (const int row = row_of(extended_.id); live_ == 0 && row >= 0 && unsaved(row)) {
    live_ = extended_.id;
    show(row);
  }
  if (live_ == 0) {
    live_ = last_id_ + 1;
    told_autosave_failure_ = false;
    add({.run = run, .recovery = RecoveryFile::create(folder_), .name = amended_.name});
    show(0);
  } else {
    entries_.at(row_of(live_)).run = run;
    publish();
    if (current_ == live_) {
      selection_.update_run(run);
    }
    emit changed();
  }
  autosave();
}

void RunStore::extend_next(int row) {
  extended_ = {.run = entries_.at(row).run, .id = entries_[row].id};
}

void RunStore::end_live() {
  extended_ = {};
  amended_ = {};
  if (const int row = row_of(std::exchange(live_, 0)); row >= 0) {
    emit dataChanged(index(row), index(row));
    emit changed();
  }
}

void RunStore::autosave() {
  // Every unsaved run, since this job may replace one that was to write another.
  std::vector<Entry> unsaved = entries_;
  std::erase_if(unsaved, [](const Entry& entry) { return !entry.recovery; });
  autosaver_.run_latest([unsaved] {
    for (const Entry& entry : unsaved) {
      entry.recovery->write(entry.run);
    }
    return Background::Result();
  });
}

void RunStore::forget_recovery(Entry& entry) {
  if (auto file = std::exchange(entry.recovery, nullptr)) {
    writer_.run([file] {
      file->remove();
      return Background::Result();
    });
  }
}

void RunStore::save(int row, const std::string& path) {
  writer_.run([this, path, id = entries_.at(row).id, run = entries_.at(row).run] {
    save_run(*run, path);
    return [this, path, id, run] {
      const int now = row_of(id);
      if (now >= 0 && id != live_ && entries_[now].run == run && extension_of(path) != ".csv") {
        entries_[now].path = path;
        entries_[now].browsed = false;
        forget_recovery(entries_[now]);
        publish();
        emit changed();
        emit used_file(QString::fromStdString(path));
      }
      emit saved(shown(path));
    };
  });
}

void RunStore::discard(int row) {
  if (live(row)) {
    return;
  }
  forget_recovery(entries_[row]);
  if (overlaid_rows().size() > 1) {
    setData(index(row), Qt::Unchecked, Qt::CheckStateRole);
  } else if (row == current_row()) {
    show(row + 1 < rowCount({}) ? row + 1 : row - 1);
  }
  remove(row);
  emit changed();
}

bool RunStore::flush() {
  writer_.finish();
  autosave();
  autosaver_.finish();
  return std::ranges::all_of(entries_, [](const Entry& entry) {
    return !entry.recovery || entry.recovery->holds(entry.run);
  });
}

}  // namespace wf
