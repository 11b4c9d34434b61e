#include "ui/session/kernel_copy.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "engine/session/command_words.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

std::string write_out(const UserKernel& kernel, const QString& folder) {
  const auto write = [&](const std::string& name, const std::string& text) {
    // Deep enough for a header such as "../../common.h".
    const QString path = QDir::cleanPath(folder + "/a/b/c/" + QString::fromStdString(name));
    if (path.startsWith(folder + '/')) {
      QDir().mkpath(path.section('/', 0, -2));
      write_file(path.toStdString(), text);
    }
    return path.toStdString();
  };
  for (const Header& header : kernel.headers) {
    write(header.name, header.text);
  }
  const QString name = shown(kernel.file_name).section('/', -1);
  return write(name.startsWith('.') || name.isEmpty() ? "mine.cu" : name.toStdString(),
               kernel.source);
}

std::string write_to_cache(const UserKernel& kernel) {
  QCryptographicHash hash(QCryptographicHash::Sha256);
  hash.addData(QByteArray::fromStdString(kernel.source));
  for (const Header& header : kernel.headers) {
    hash.addData(QByteArray::fromStdString('\0' + header.name + '\0' + header.text));
  }
  const QString cache = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
  return write_out(kernel,
                   QDir::cleanPath(cache + "/warpfold/profiled/" + hash.result().toHex().left(16)));
}

CommandOutput run_on_kernel(std::vector<std::string> words, const UserKernel& kernel,
                            const Sweep& sweep, const StopFlag& stop) {
  const QTemporaryDir folder;
  if (!folder.isValid()) {
    throw InputError("cannot make a temporary folder: " + folder.errorString().toStdString());
  }
  words.insert(words.begin(), sibling_program("warpfold"));
  std::ranges::copy(case_words(sweep, &kernel, write_out(kernel, QDir::cleanPath(folder.path()))),
                    std::back_inserter(words));
  Process process(words);
  CommandOutput output{process.read_all(stop)};
  if (!stop) {
    process.dismiss();
  }
  if (process.exit_status() != 0) {
    const std::string said = join(split(process.last_errors(), '\n'), " ", printable);
    output.problem = shown(said.empty() ? process.cause_of_end() : said).remove("warpfold: ");
  }
  return output;
}

}  // namespace wf
