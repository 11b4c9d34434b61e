#pragma once

#include <QAbstractListModel>
#include <string>
#include <vector>

#include "engine/import/plain_table.hpp"
#include "engine/session/open_runs.hpp"
#include "ui/session/background.hpp"

namespace wf {

/// The `format` of a saved sequence of views.
inline constexpr auto sequence_format = "warpfold-sequence";

/// The open runs as a list model. Every file is read and written off the UI thread.
class RunStore : public QAbstractListModel, public OpenRuns {
  Q_OBJECT

 public:
  RunStore(SelectionState& selection, const QString& folder);

  int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : size(); }
  QVariant data(const QModelIndex& index, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

  /// Files, or recorded runs by their names. A bad one does not keep the others out.
  void open(std::vector<std::string> paths, Arrival arrival = Arrival::opened,
            const std::function<void()>& if_all_open = {});
  /// For an experiment that has no recorded run: a run with no points, so that no other's chart
  /// stands under its name.
  void browse_empty(const std::string& preset);
  /// For a table that its user has explained.
  void open_table(const std::string& path, const TableOptions& options);
  /// Takes up the recovery files that no living window holds.
  void restore_unsaved(bool show_newest);
  /// Only JSON holds all of it, so CSV leaves it unsaved.
  void save(int row, const std::string& path);
  /// Brings the recovery files up to date.
  void autosave();
  /// Blocks until everything is written. False if a measurement is then on no disk.
  bool flush();

  TableOptions table_options;  // from the command line, for every table

  bool loading() const { return reader_.busy(); }
  bool busy() const { return reader_.busy() || writer_.busy() || autosaver_.busy(); }

 signals:
  void current_changed() override;
  void changed() override;
  /// A file that holds a whole run has been opened or saved.
  void used_file(const QString& path);
  void saved(const QString& path);
  void restored(int runs);
  /// A sequence of views was to be opened.
  void sequence_offered(const QString& path);
  /// A .cu or .py file was to be opened, which is no run.
  void source_offered(const QString& path);
  /// A table was not opened, for want of a unit or of its columns.
  void table_unclear(const std::string& path, const std::shared_ptr<const TablePreview>& table);
  void problem(const QString& text);

 protected:
  void before_adding() override;
  void after_adding() override { endInsertRows(); }
  void before_removing(int row) override { beginRemoveRows({}, row, row); }
  void after_removing() override { endRemoveRows(); }
  void remove_file(const std::shared_ptr<RecoveryFile>& file) override;

 private:
  void take(const std::vector<OpenRun>& found, const QStringList& failures, Arrival arrival);

  bool told_autosave_failure_ = false;
  Background reader_;
  Background writer_;
  Background autosaver_;
};

}  // namespace wf
