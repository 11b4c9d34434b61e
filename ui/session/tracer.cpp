#include "ui/session/tracer.hpp"

#include <QStringList>
#include <utility>

#include "engine/text/text.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

/// Keeps the lines apart, as a compiler's messages need.
QString message_of(const std::exception& error) {
  QStringList lines;
  for (std::string_view line : split(error.what(), '\n')) {
    constexpr std::string_view prefix = "warpfold: ";
    line.remove_prefix(line.starts_with(prefix) ? prefix.size() : 0);
    lines << shown(line);
  }
  return lines.join('\n');
}

}  // namespace

Tracer::Tracer(std::function<void(const QString&)> failed)
    : failed_(std::move(failed)), background_(failed_) {}

Tracer::~Tracer() {
  cancel();
}

void Tracer::start(Job job) {
  cancel();
  stop_ = std::make_shared<StopFlag>();
  background_.run_latest([this, stop = stop_, work = std::move(job)]() -> Background::Result {
    Background::Result result;
    try {
      result = work(*stop);
    } catch (const std::exception& error) {
      result = [this, message = message_of(error)] { failed_(message); };
    }
    return [stop, result] {
      if (!*stop) {
        result();
      }
    };
  });
}

}  // namespace wf
