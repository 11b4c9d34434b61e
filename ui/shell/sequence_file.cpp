#include "ui/shell/sequence_file.hpp"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

#include "engine/formats/built_in.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/session/run_store.hpp"

namespace wf {

namespace {

constexpr int sequence_version = 1;

template <class Change>
SavedView with_paths(SavedView view, Change change) {
  for (QString& run : view.runs) {
    run = run.toStdString().starts_with(recorded_prefix) ? run : change(run);
  }
  if (view.state.contains("source")) {
    view.state["source"] = change(view.state["source"].toString());
  }
  return view;
}

}  // namespace

std::vector<SavedView> read_sequence(const QString& path) {
  const auto refuse = [&](const std::string& cause) {
    return InputError(quote(path.toStdString()) + " " + cause);
  };
  QJsonParseError error;
  const QJsonDocument document = QJsonDocument::fromJson(
      QByteArray::fromStdString(read_text_file(path.toStdString())), &error);
  if (error.error != QJsonParseError::NoError) {
    throw refuse("is not JSON: " + error.errorString().toStdString() + " at byte " +
                 std::to_string(error.offset));
  }
  if (document["format"] != sequence_format || !document["views"].isArray()) {
    throw refuse("is not a sequence of views");
  }
  if (document["version"].toInt() > sequence_version) {
    throw refuse("was saved by a later version of Warpfold");
  }
  const QDir folder = QFileInfo(path).absoluteDir();
  std::vector<SavedView> views;
  const QJsonArray list = document["views"].toArray();
  for (const QJsonValue view : list) {
    if (!view["tab"].isString()) {
      throw refuse("names no tab for view " + std::to_string(views.size() + 1));
    }
    views.push_back(with_paths(
        {view["title"].toString(), view["tab"].toString(), view["runs"].toVariant().toStringList(),
         view["kernel"].toString(), view["hidden"].toVariant().toStringList(),
         view["lesson"].toBool(), view["table"].toBool(), view["state"].toObject()},
        [&](const QString& file) { return QDir::cleanPath(folder.absoluteFilePath(file)); }));
  }
  return views;
}

void write_sequence(const std::vector<SavedView>& views, const QString& path) {
  const QDir folder = QFileInfo(path).absoluteDir();
  QJsonArray list;
  for (const SavedView& each : views) {
    const SavedView view = with_paths(each, [&](const QString& file) {
      return folder.relativeFilePath(QFileInfo(file).absoluteFilePath());
    });
    list << QJsonObject{{"title", view.title},
                        {"tab", view.tab},
                        {"runs", QJsonArray::fromStringList(view.runs)},
                        {"kernel", view.kernel},
                        {"hidden", QJsonArray::fromStringList(view.hidden)},
                        {"lesson", view.lesson},
                        {"table", view.table},
                        {"state", view.state}};
  }
  const QJsonObject file{
      {"format", sequence_format}, {"version", sequence_version}, {"views", list}};
  write_file(path.toStdString(), QJsonDocument(file).toJson().toStdString());
}

}  // namespace wf
