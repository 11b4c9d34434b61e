#include "engine/session/growing_run.hpp"

#include <chrono>
#include <filesystem>

#include "engine/core/pooling.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/system/usage.hpp"
#include "engine/text/errors.hpp"

namespace wf {

GrowingRun::GrowingRun(Run run, const std::string& path) : run_(std::move(run)) {
  std::error_code ignored;
  if (!path.empty() && !std::filesystem::is_other(path, ignored)) {
    writer_ = std::thread([this, path] { keep_writing(path); });
  }
}

void GrowingRun::add(Measurement point) {
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] = places_.try_emplace(point.point, run_.points.size());
  if (is_new) {
    run_.points.push_back(std::move(point));
  } else {
    Measurement& earlier = run_.points[place->second];
    earlier = pooled(std::move(earlier), point);
  }
  unsaved_ = true;
  wake_.notify_one();
}

void GrowingRun::keep_writing(const std::string& path) {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return unsaved_ || ending_; });
    if (ending_) {
      return;
    }
    const double start_s = processor_seconds();
    const Run copy = run_;
    unsaved_ = false;
    lock.unlock();
    try {
      save_run(copy, path);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the last save tells of it
    }
    lock.lock();
    // Writing takes at most a twentieth of one core, which a CPU kernel may want.
    const double used_s = processor_seconds() - start_s;
    const std::chrono::duration<double> rest(std::max(0.1, 20 * used_s));
    wake_.wait_for(lock, rest, [&] { return ending_; });
  }
}

void GrowingRun::stop_writing() {
  {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
  }
  wake_.notify_one();
  if (writer_.joinable()) {
    writer_.join();
  }
}

Run GrowingRun::finish() {
  stop_writing();
  return std::move(run_);
}

}  // namespace wf
