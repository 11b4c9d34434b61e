#include "ui/session/run_store.hpp"

#include <QFile>
#include <QFileInfo>
#include <algorithm>
#include <utility>

#include "engine/formats/built_in.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

bool is_sequence(const QString& path) {
  constexpr qint64 largest = 1'000'000;
  QFile file(path);
  return QFileInfo(path).isFile() && file.size() <= largest && file.open(QIODevice::ReadOnly) &&
         file.readAll().contains('"' + QByteArray(sequence_format) + '"');
}

}  // namespace

RunStore::RunStore(SelectionState& selection, const QString& folder)
    : OpenRuns(selection, folder.toStdString()),
      reader_([this](const QString& text) { emit problem(text); }),
      writer_([this](const QString& text) { emit problem(text); }),
      autosaver_([this](const QString& text) {
        if (!std::exchange(told_autosave_failure_, true)) {
          emit problem("the recovery file cannot be written, so save the run yourself: " + text);
        }
      }) {
  connect(this, &RunStore::changed, this, [this] {
    if (size() > 0) {
      emit dataChanged(index(0), index(size() - 1));
    }
  });
}

QVariant RunStore::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const OpenRun& entry = at(index.row());
  if (role == Qt::DisplayRole) {
    const std::string state = live(index.row()) ? "Measuring" : "Unsaved";
    return shown((entry.recovery ? state : capitalised(id_of(entry.run->origin))) + ": " +
                 entry.name());
  }
  if (role == Qt::CheckStateRole) {
    return entry.ticked ? Qt::Checked : Qt::Unchecked;
  }
  if (role == Qt::ToolTipRole) {
    return plain_tip((shown(describe_origin(*entry.run)) + "\n" +
                      shown(describe_versions(*entry.run)) + "\n" +
                      shown(counted(entry.run->points.size(), "point")) + "\n" + shown(entry.path))
                         .trimmed());
  }
  return {};
}

Qt::ItemFlags RunStore::flags(const QModelIndex& index) const {
  return QAbstractListModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.isValid());
}

bool RunStore::setData(const QModelIndex& index, const QVariant& value, int role) {
  return index.isValid() && role == Qt::CheckStateRole &&
         tick(index.row(), value.toInt() == Qt::Checked);
}

void RunStore::before_adding() {
  told_autosave_failure_ = false;
  beginInsertRows({}, 0, 0);
}

void RunStore::open(std::vector<std::string> paths, Arrival arrival,
                    const std::function<void()>& if_all_open) {
  std::erase_if(paths, [&](const std::string& path) {
    if (arrival == Arrival::opened && is_sequence(QString::fromStdString(path))) {
      emit sequence_offered(QString::fromStdString(path));
      return true;
    }
    const bool is_source = extension_of(path) == ".cu" || path.ends_with(".py");
    if (is_source) {
      emit source_offered(QString::fromStdString(path));
    }
    return is_source;
  });
  if (paths.empty()) {
    return;
  }
  reader_.run([this, paths, arrival, if_all_open] {
    std::vector<OpenRun> found;
    QStringList failures;
    for (const std::string& path : paths) {
      try {
        std::ranges::move(read_runs(path, table_options), std::back_inserter(found));
      } catch (const UnclearTable& error) {
        QMetaObject::invokeMethod(
            this, [this, path, table = error.preview] { emit table_unclear(path, table); });
      } catch (const InputError& error) {
        failures << shown(error.what());
      }
    }
    return [this, found, failures, arrival, if_all_open] {
      take(found, failures, arrival);
      if (failures.empty() && if_all_open) {
        if_all_open();
      }
    };
  });
}

void RunStore::browse_empty(const std::string& preset) {
  reader_.run([this, preset] {  // in its turn, after what is being read
    return [this, preset] {
      admit({{.run = std::make_shared<const Run>(Run{.preset = preset}), .title = "nothing yet"}},
            Arrival::browsed);
    };
  });
}

void RunStore::open_table(const std::string& path, const TableOptions& options) {
  reader_.run([this, path, options] {
    return [this, found = read_runs(path, options)] { take(found, {}, Arrival::opened); };
  });
}

void RunStore::take(const std::vector<OpenRun>& found, const QStringList& failures,
                    Arrival arrival) {
  admit(found, arrival);
  for (const OpenRun& entry : found) {
    if (!entry.path.starts_with(recorded_prefix)) {
      emit used_file(QString::fromStdString(entry.path));
    }
  }
  if (!failures.empty()) {
    emit problem(
        (failures.size() > 1 ? QString("%1 files were not opened: ").arg(failures.size()) : "") +
        failures.join("; "));
  }
}

void RunStore::restore_unsaved(bool show_newest) {
  reader_.run([this, show_newest, folder = recovery_folder()] {
    std::vector<OpenRun> found;
    QString failure;
    for (const auto& file : RecoveryFile::abandoned(folder)) {
      try {
        found.push_back({file->read(), {}, file});
      } catch (const InputError& error) {
        failure = "an unsaved run could not be recovered, and its file is unchanged: " +
                  shown(error.what());
      }
    }
    return [this, found, failure, show_newest] {
      if (!found.empty()) {
        restore(found, show_newest);
        emit restored(static_cast<int>(found.size()));
      }
      if (!failure.isEmpty()) {
        emit problem(failure);
      }
    };
  });
}

void RunStore::autosave() {
  // Every unsaved run, since this job may replace one that was to write another.
  autosaver_.run_latest([entries = unsaved()] {
    for (const OpenRun& entry : entries) {
      entry.recovery->write(entry.run);
    }
    return Background::Result();
  });
}

void RunStore::remove_file(const std::shared_ptr<RecoveryFile>& file) {
  writer_.run([file] {
    file->remove();
    return Background::Result();
  });
}

void RunStore::save(int row, const std::string& path) {
  writer_.run([this, path, entry = at(row)] {
    save_run(*entry.run, path);
    return [this, path, entry] {
      if (extension_of(path) != ".csv" && mark_saved(entry, path)) {
        emit used_file(QString::fromStdString(path));
      }
      emit saved(shown(path));
    };
  });
}

bool RunStore::flush() {
  writer_.finish();
  autosave();
  autosaver_.finish();
  return std::ranges::all_of(unsaved(),
                             [](const OpenRun& entry) { return entry.recovery->holds(entry.run); });
}

}  // namespace wf
