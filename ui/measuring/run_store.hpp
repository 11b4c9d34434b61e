#pragma once

#include <QAbstractListModel>
#include <QString>
#include <memory>
#include <string>
#include <vector>

#include "ui/base/background.hpp"
#include "ui/base/selection.hpp"

namespace wf {

class RecoveryFile;

/// The runs that the window has open, newest first, of which the selection shows one. Every file
/// is read and written off the UI thread. A measured run is kept in a recovery file until it is
/// saved or discarded, and a later window takes up the files that no living window holds.
class RunStore : public QAbstractListModel {
  Q_OBJECT

 public:
  RunStore(Selection& selection, QString recovery_folder);
  ~RunStore() override;

  int rowCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;

  /// -1 while there is none.
  int current_row() const { return row_of(current_); }
  void show(int row);
  bool unsaved(int row) const { return entries_.at(row).recovery != nullptr; }
  bool live(int row) const { return entries_.at(row).id == live_; }
  /// The file or recorded name that holds all of that run; empty if there is none.
  std::string path_of(const Run& run) const;

  /// Opens a file, or a recorded run by its name, and shows it.
  void open(const std::string& path);
  /// The same, in place of the run that was last browsed to.
  void browse(const std::string& path);
  void restore_unsaved(bool show_newest);

  /// Takes the newest state of the run that is being measured.
  void update_live(const RunPtr& run);
  void end_live();

  /// Only JSON holds all of it, so CSV leaves it unsaved.
  void save(int row, const std::string& path);
  /// Takes the run off the list, and deletes its recovery file.
  void discard(int row);

  bool loading() const { return reader_.busy(); }
  bool busy() const { return reader_.busy() || writer_.busy() || autosaver_.busy(); }
  /// Blocks until everything is written. False if a measurement is then on no disk.
  bool flush();

 signals:
  void current_changed();
  void saved(const QString& path);
  void restored(int runs);
  void problem(const QString& text);

 private:
  struct Entry {
    RunPtr run;
    std::string path;
    std::shared_ptr<RecoveryFile> recovery;  // null unless it has unsaved measurements
    bool browsed = false;
    unsigned id = 0;
  };

  int row_of(unsigned id) const;
  void load(const std::string& path, bool browsed);
  void add(Entry entry);
  void remove(int row);
  void autosave();
  void forget_recovery(Entry& entry);

  Selection& selection_;
  QString folder_;
  std::vector<Entry> entries_;
  unsigned last_id_ = 0;
  unsigned current_ = 0;
  unsigned live_ = 0;
  bool told_autosave_failure_ = false;
  Background reader_;
  Background writer_;
  Background autosaver_;
};

}  // namespace wf
