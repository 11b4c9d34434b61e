#pragma once

#include <QAbstractListModel>
#include <QString>
#include <memory>
#include <string>
#include <vector>

#include "ui/session/background.hpp"
#include "ui/session/selection.hpp"

namespace wf {

class RecoveryFile;

/// The runs that the window has open, newest first, of which the selection shows one, overlaid with
/// any others that are ticked. Every file is read and written off the UI thread. A measured run is
/// kept in a recovery file until it is saved or discarded, and a later window takes up the files
/// that no living window holds.
class RunStore : public QAbstractListModel {
  Q_OBJECT

 public:
  RunStore(Selection& selection, QString recovery_folder);
  ~RunStore() override;

  int rowCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

  /// -1 while there is none.
  int current_row() const { return row_of(current_); }
  /// Keeps the overlay if the run is part of it, and otherwise shows the run alone.
  void show(int row);
  const RunPtr& run(int row) const { return entries_.at(row).run; }
  const std::string& path(int row) const { return entries_.at(row).path; }
  bool unsaved(int row) const { return entries_.at(row).recovery != nullptr; }
  bool live(int row) const { return entries_.at(row).id == live_; }
  /// The file or recorded name that holds all of that run; empty if there is none.
  std::string path_of(const Run& run) const;

  /// The ticked rows, in the order of their opening. The current one is among them.
  std::vector<int> overlaid_rows() const;
  Overlay overlay_of(const std::vector<int>& rows) const;
  /// Overlays every run, or shows the current one alone.
  void tick_all(bool ticked);

  /// Opens a file, or a recorded run by its name, and shows it.
  void open(const std::string& path);
  /// The same for several, which are overlaid. A bad one does not keep the others out.
  void open_together(const std::vector<std::string>& paths);
  /// The same, in place of the runs that were last browsed to.
  void browse(const std::vector<std::string>& paths);
  /// Adds it to those, and leaves the screen as it is.
  void browse_beside(const std::string& path);
  void restore_unsaved(bool show_newest);

  /// Takes the newest state of the run that is being measured.
  void update_live(const RunPtr& measured);
  void end_live();
  /// Makes the next live run a copy of this one, with its points in place of their earlier selves.
  void amend_next(int row);
  /// Makes the next live run this one with a further attempt of a user's. If it is in no file, the
  /// new run takes its place.
  void extend_next(int row);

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
  /// Follows any change of the list, of a run in it, or of what is shown.
  void changed();
  /// A file that holds a whole run has been opened or saved.
  void used_file(const QString& path);
  void saved(const QString& path);
  void restored(int runs);
  /// A .cu file was to be opened, which is no run.
  void source_offered(const QString& path);
  void problem(const QString& text);

 private:
  struct Entry {
    RunPtr run;
    std::string path;
    std::shared_ptr<RecoveryFile> recovery;  // null unless it has unsaved measurements
    bool browsed = false;
    unsigned id = 0;
    bool ticked = false;
    QString name;  // in place of the usual one, while it has no path
  };
  enum class Arrival { opened, browsed, beside };

  int row_of(unsigned id) const;
  static QString name_of(const Entry& entry);
  void load(const std::vector<std::string>& paths, Arrival arrival);
  void admit(std::vector<Entry> arrivals, Arrival arrival);
  void publish();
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
  Entry amended_;   // has a run while one is measured again
  Entry extended_;  // has a run while an attempt is added to it
  bool told_autosave_failure_ = false;
  Background reader_;
  Background writer_;
  Background autosaver_;
};

}  // namespace wf
