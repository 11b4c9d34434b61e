#include "ui/session/background.hpp"

#include <QCoreApplication>
#include <utility>

#include "ui/widgets/strings.hpp"

namespace wf {

Background::Background(std::function<void(const QString&)> failed) : failed_(std::move(failed)) {
  pool_.setMaxThreadCount(1);
  pool_.setExpiryTimeout(-1);  // a child process may be tied to the thread that started it
}

Background::~Background() {
  pool_.waitForDone();
}

void Background::run(Job job) {
  ++unfinished_;
  pool_.start([this, work = std::move(job)] {
    Result result;
    try {
      result = work();
    } catch (const std::exception& error) {
      result = [this, message = shown(error.what())] { failed_(message); };
    }
    QMetaObject::invokeMethod(this, [this, deliver = std::move(result)] {
      --unfinished_;
      if (waiting_) {
        run(std::exchange(waiting_, {}));
      }
      if (deliver) {
        deliver();
      }
    });
  });
}

void Background::run_latest(Job job) {
  if (busy()) {
    waiting_ = std::move(job);
  } else {
    run(std::move(job));
  }
}

void Background::finish() {
  while (busy()) {
    pool_.waitForDone();
    QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);
  }
}

}  // namespace wf
