// The file commands that make pictures and reports.
#include <QClipboard>
#include <QGuiApplication>

#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "ui/exporting/export_dialog.hpp"
#include "ui/report/report.hpp"
#include "ui/session/run_store.hpp"
#include "ui/shell/file_commands.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr auto no_figure = "this tab has nothing to export yet";

QStringList picture_filters() {
  return {"PNG image (*.png)", "SVG drawing (*.svg)", "PDF page (*.pdf)"};
}

}  // namespace

void FileCommands::write_export(const std::string& path, const std::function<void()>& write) {
  background_.run([this, write, path] {
    write();
    return [this, path] { emit done("Exported " + shown(path)); };
  });
}

void FileCommands::design_figure(const std::optional<Figure>& figure) {
  if (!figure) {
    emit problem(no_figure);
    return;
  }
  std::vector<std::string> paths;
  for (const RunPtr& run : figure->runs) {
    paths.push_back(store_.path_of(*run));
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
      new ExportDialog(&window_, *figure, paths, paths.empty() ? "step" : usual_name(), ask);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

void FileCommands::export_figure(const std::optional<Figure>& figure, const QString& ending) {
  if (!figure) {
    emit problem(no_figure);
    return;
  }
  ask_where("Export the chart", picture_filters(), ending, [this, figure](const std::string& path) {
    write_export(path, prepare_export(*figure, path, default_picture_size, current_theme()));
  });
}

void FileCommands::copy_figure(const std::optional<Figure>& figure) {
  if (!figure) {
    emit problem(no_figure);
    return;
  }
  try {
    QGuiApplication::clipboard()->setImage(
        to_image(*figure, default_picture_size, current_theme()));
    emit done("Copied the chart");
  } catch (const InputError& error) {
    emit problem(shown(error.what()));
  }
}

void FileCommands::export_report() {
  ask_where("Write a report", {"Web page (*.html)"}, "html",
            [this, run = selection_.run()](const std::string& path) {
              require_report_name(path);
              emit done("Writing the report…");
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
    emit problem(shown(error.what()));
  }
}

}  // namespace wf
