#include "ui/measuring/run_store.hpp"

#include <QDateTime>
#include <QFileInfo>
#include <algorithm>
#include <utility>

#include "engine/formats/built_in.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/model/errors.hpp"
#include "ui/base/freeing.hpp"
#include "ui/base/strings.hpp"
#include "ui/figures/wording.hpp"
#include "ui/measuring/recovery_file.hpp"

namespace wf {
namespace {

QString name_of(const Run& run, const std::string& path) {
  if (!path.empty() && !path.starts_with(recorded_prefix)) {
    return QFileInfo(shown(path)).fileName();
  }
  const Preset* preset = find_preset(run.preset);
  const QString title = preset != nullptr ? shown(preset->title) : "Own sweep";
  if (run.origin == Origin::recorded) {
    return title + ", " + shown(hardware_name(run)).section(' ', 0, 0);
  }
  const QDateTime date = QDateTime::fromString(shown(run.date), Qt::ISODate).toLocalTime();
  return title + ", " + date.toString(date.date() == QDate::currentDate() ? "HH:mm" : "MM-dd");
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
           name_of(*entry.run, entry.path);
  }
  if (role == Qt::ToolTipRole) {
    return plain_tip((shown(describe_origin(*entry.run)) + "\n" +
                      shown(describe_versions(entry.run->platform)) + "\n" +
                      shown(counted(entry.run->points.size(), "point")) + "\n" + shown(entry.path))
                         .trimmed());
  }
  return {};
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
  const unsigned id = row < 0 ? 0 : entries_.at(row).id;
  if (std::exchange(current_, id) != id) {
    selection_.show_run(row < 0 ? std::make_shared<const Run>() : entries_[row].run);
    emit current_changed();
  }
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
  load(path, false);
}

void RunStore::browse(const std::string& path) {
  load(path, true);
}

void RunStore::load(const std::string& path, bool browsed) {
  reader_.run([this, path, browsed] {
    return [this, entry = Entry{share_large(open_run(path)), path, {}, browsed}] {
      add(entry);
      show(0);
      for (int row = rowCount({}) - 1; row > 0; --row) {
        // A file that has changed since holds other figures, so both stay.
        const Entry& old = entries_[row];
        const bool same = old.path == entry.path && !old.recovery &&
                          old.run->date == entry.run->date &&
                          old.run->points.size() == entry.run->points.size();
        if (same || (old.browsed && entry.browsed)) {
          remove(row);
        }
      }
    };
  });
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

void RunStore::update_live(const RunPtr& run) {
  if (live_ == 0) {
    live_ = last_id_ + 1;
    told_autosave_failure_ = false;
    add({run, {}, RecoveryFile::create(folder_)});
    show(0);
  } else {
    entries_.at(row_of(live_)).run = run;
    if (current_ == live_) {
      selection_.update_run(run);
    }
  }
  autosave();
}

void RunStore::end_live() {
  if (const int row = row_of(std::exchange(live_, 0)); row >= 0) {
    emit dataChanged(index(row), index(row));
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
        emit dataChanged(index(now), index(now));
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
  if (row == current_row()) {
    show(row + 1 < rowCount({}) ? row + 1 : row - 1);
  }
  remove(row);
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
