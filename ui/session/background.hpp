// Work that would stall the event loop, done on another thread.
#pragma once

#include <QObject>
#include <QString>
#include <QThreadPool>
#include <functional>

namespace wf {

/// Does jobs one after another on a thread of its own. Make it its owner's last member: its
/// destructor waits for the jobs, and then drops their results.
class Background : public QObject {
 public:
  /// What a job hands back, to be called on the UI thread. May be empty.
  using Result = std::function<void()>;
  /// Must touch nothing that the UI thread may change.
  using Job = std::function<Result()>;

  /// `failed` is called on the UI thread with the message of a job that throws.
  explicit Background(std::function<void(const QString&)> failed);
  ~Background() override;

  void run(Job job);

  /// For when only the newest request matters: while a job is under way, each call replaces the
  /// one that waits.
  void run_latest(Job job);

  bool busy() const { return unfinished_ > 0; }

  /// Blocks until every job is done and its result has been called.
  void finish();

 private:
  std::function<void(const QString&)> failed_;
  Job waiting_;
  int unfinished_ = 0;
  QThreadPool pool_;
};

}  // namespace wf
