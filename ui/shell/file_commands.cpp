#include "ui/shell/file_commands.hpp"

#include <QClipboard>
#include <QFileDialog>
#include <QFileInfo>
#include <QGuiApplication>

#include "engine/formats/built_in.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "ui/exporting/export_dialog.hpp"
#include "ui/picture/picture_settings.hpp"
#include "ui/report/report.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

/// "png" from "PNG image (*.png)".
QString ending_of(const QString& filter) {
  return filter.section("*.", 1).chopped(1);
}

QStringList picture_filters() {
  return {"PNG image (*.png)", "SVG drawing (*.svg)", "PDF page (*.pdf)"};
}

}  // namespace

FileCommands::FileCommands(QWidget& window, Session& session)
    : window_(window),
      session_(session),
      folder_(session.preferences.folder),
      background_([this](const QString& text) { emit session_.problem(text); }) {}

bool FileCommands::can_export(const std::optional<Figure>& figure) {
  if (!figure) {
    emit session_.problem("this tab has nothing to export yet");
  }
  return figure.has_value();
}

void FileCommands::open_runs() {
  auto* dialog = new QFileDialog(
      &window_, "Open", folder_,
      "Runs and kernels (*.json *.json.gz *.csv *.tsv *.txt *.cu *.py);;All files (*)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFiles);
  connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
    std::vector<std::string> files;
    for (const QString& path : paths) {
      folder_ = QFileInfo(path).path();
      files.push_back(path.toStdString());
    }
    session_.runs.open(files);
  });
  dialog->open();
}

QString FileCommands::usual_name() const {
  const Preset* preset = find_preset(session_.selection.run()->preset);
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
      emit session_.problem(shown(error.what()));
    }
  });
  dialog->open();
}

void FileCommands::save_as(const QString& title, const QString& filter, const QString& ending) {
  // Another run may come on screen while the dialog is open.
  ask_where(title, {filter}, ending,
            [this, run = QPersistentModelIndex(session_.runs.index(session_.runs.current_row()))](
                const std::string& path) {
              if (!run.isValid()) {
                throw InputError("nothing was saved, as that run is no longer open");
              }
              session_.runs.save(run.row(), path);
            });
}

void FileCommands::save_run() {
  save_as("Save the run", "Run (*.json)", "json");
}

void FileCommands::export_table() {
  save_as("Export the table", "Table (*.csv)", "csv");
}

void FileCommands::write_export(const std::string& path, const std::function<void()>& write) {
  background_.run([this, write, path] {
    write();
    return [this, path] { emit session_.told("Exported " + shown(path)); };
  });
}

void FileCommands::design_figure(const std::optional<Figure>& figure) {
  if (!can_export(figure)) {
    return;
  }
  std::vector<std::string> paths;
  for (const RunPtr& run : figure->runs) {
    paths.push_back(session_.runs.path_of(*run));
  }
  const auto ask = [this](ExportDialog& dialog) {
    const auto write = [this, &dialog](const std::string& path) {
      // It closes first, so that a failure's notice is not hidden behind it.
      const Figure chosen = dialog.figure();
      const PictureSettings settings = dialog.choices().settings;
      dialog.accept();
      write_export(path, prepare_export(chosen, path, settings));
    };
    ask_where("Export the figure", picture_filters(), shown(id_of(dialog.choices().format)), write,
              &dialog);
  };
  auto* dialog =
      new ExportDialog(&window_, *figure, paths, paths.empty() ? "trace" : usual_name(), ask);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

void FileCommands::export_figure(const std::optional<Figure>& figure, const QString& ending) {
  if (!can_export(figure)) {
    return;
  }
  ask_where("Export the chart", picture_filters(), ending, [this, figure](const std::string& path) {
    write_export(path, prepare_export(*figure, path, default_picture_size, current_theme()));
  });
}

void FileCommands::copy_figure(const std::optional<Figure>& figure) {
  if (!can_export(figure)) {
    return;
  }
  try {
    QGuiApplication::clipboard()->setImage(
        to_image(*figure, default_picture_size, current_theme()));
    emit session_.told("Copied the chart");
  } catch (const InputError& error) {
    emit session_.problem(shown(error.what()));
  }
}

void FileCommands::export_animation(const std::optional<Animation>& animation,
                                    const QString& ending) {
  if (!animation) {
    emit session_.problem("there is no trace to export; choose a kernel in the Trace tab");
    return;
  }
  ask_where("Export the whole trace",
            {"Animation (*.gif)", "A page for each frame (*.pdf)", "Numbered frames (*.png)"},
            ending, [this, animation](const std::string& path) {
              PictureSettings settings{.theme = current_theme().dark ? PictureTheme::dark
                                                                     : PictureTheme::light};
              settings.size = extension_of(path) == ".gif" ? default_gif_size : settings.size;
              finish_animation(std::make_shared<AnimationWriter>(*animation, path, settings));
            });
}

void FileCommands::finish_animation(const std::shared_ptr<AnimationWriter>& writer) {
  try {
    if (writer->draw_next()) {
      emit session_.told("Drawing " + shown(writer->progress()) + "…");
      background_.run([=, this] { return [=, this] { finish_animation(writer); }; });
    } else {
      emit session_.told("Exported " + shown(writer->progress()));
    }
  } catch (const InputError& error) {
    emit session_.problem(shown(error.what()));
  }
}

void FileCommands::choose_sequence(bool is_new, const std::function<void(const QString&)>& use) {
  auto* dialog = new QFileDialog(&window_, is_new ? "Name the new sequence" : "Open a sequence",
                                 folder_, "Sequence of views (*.json)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(is_new ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
  dialog->setFileMode(is_new ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
  dialog->setDefaultSuffix("json");
  dialog->selectFile(is_new ? "lecture.json" : "");
  connect(dialog, &QFileDialog::fileSelected, this, [this, use](const QString& path) {
    folder_ = QFileInfo(path).path();
    use(path);
  });
  dialog->open();
}

void FileCommands::export_report() {
  ask_where("Write a report", {"Web page (*.html)"}, "html",
            [this, run = session_.selection.run()](const std::string& path) {
              require_report_name(path);
              emit session_.told("Writing the report…");
              background_.run([this, run, path] {
                return [this, path, report = std::make_shared<Report>(run, "")] {
                  finish_report(report, path);
                };
              });
            });
}

void FileCommands::finish_report(const std::shared_ptr<Report>& report, const std::string& path) {
  try {
    if (report->draw_next()) {
      // By way of the worker, so that the window answers between two charts.
      background_.run([=, this] { return [=, this] { finish_report(report, path); }; });
    } else {
      write_export(path, [report, path] { write_file(path, report->html()); });
    }
  } catch (const InputError& error) {
    emit session_.problem(shown(error.what()));
  }
}

}  // namespace wf
