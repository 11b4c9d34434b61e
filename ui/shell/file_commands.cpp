#include "ui/shell/file_commands.hpp"

#include <QFileDialog>
#include <QFileInfo>

#include "engine/formats/built_in.hpp"
#include "engine/text/errors.hpp"
#include "ui/exporting/export_dialog.hpp"
#include "ui/session/run_store.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

/// "png" from "PNG image (*.png)".
QString ending_of(const QString& filter) {
  return filter.section("*.", 1).chopped(1);
}

}  // namespace

FileCommands::FileCommands(QWidget& window, const Selection& selection, RunStore& store,
                           QString& folder)
    : window_(window),
      selection_(selection),
      store_(store),
      folder_(folder),
      background_([this](const QString& text) { emit problem(text); }) {}

void FileCommands::open_runs() {
  auto* dialog = new QFileDialog(&window_, "Open runs", folder_,
                                 "Results (*.json *.json.gz *.csv *.tsv *.txt);;All files (*)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFiles);
  connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
    std::vector<std::string> files;
    for (const QString& path : paths) {
      folder_ = QFileInfo(path).path();
      files.push_back(path.toStdString());
    }
    store_.open_together(files);
  });
  dialog->open();
}

QString FileCommands::usual_name() const {
  const Preset* preset = find_preset(selection_.run()->preset);
  return preset != nullptr ? shown(preset->id) : "run";
}

void FileCommands::ask_where(const QString& title, const QStringList& filters,
                             const QString& ending,
                             const std::function<void(const std::string&)>& write,
                             ExportDialog* over) {
  auto* dialog = new QFileDialog(over != nullptr ? over : &window_, title, folder_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilters(filters);
  dialog->selectNameFilter(filters.filter("*." + ending).front());
  dialog->setDefaultSuffix(ending);
  dialog->selectFile((over != nullptr ? over->name() : usual_name()) + "." + ending);
  connect(dialog, &QFileDialog::filterSelected, dialog,
          [dialog](const QString& filter) { dialog->setDefaultSuffix(ending_of(filter)); });
  connect(dialog, &QFileDialog::fileSelected, this, [this, write](const QString& path) {
    folder_ = QFileInfo(path).path();
    try {
      write(path.toStdString());
    } catch (const InputError& error) {
      emit problem(shown(error.what()));
    }
  });
  dialog->open();
}

void FileCommands::save_as(const QString& title, const QString& filter, const QString& ending) {
  // Another run may come on screen while the dialog is open.
  ask_where(title, {filter}, ending,
            [this, run = QPersistentModelIndex(store_.index(store_.current_row()))](
                const std::string& path) {
              if (!run.isValid()) {
                throw InputError("nothing was saved, as that run is no longer open");
              }
              store_.save(run.row(), path);
            });
}

void FileCommands::save_run() {
  save_as("Save the run", "Run (*.json)", "json");
}

void FileCommands::export_table() {
  save_as("Export the table", "Table (*.csv)", "csv");
}

}  // namespace wf
