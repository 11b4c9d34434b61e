#include "engine/session/recovery_file.hpp"

#include <cerrno>
#include <ctime>
#include <filesystem>
#include <set>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <unistd.h>

#include "engine/formats/run_file.hpp"
#include "engine/import/open.hpp"
#include "engine/session/freeing.hpp"
#include "engine/system/local_socket.hpp"

namespace wf {

std::shared_ptr<RecoveryFile> RecoveryFile::create(const std::string& folder) {
  timespec now{};
  timespec_get(&now, TIME_UTC);
  return std::make_shared<RecoveryFile>(fmt::format("{}/{:%Y%m%d-%H%M%S}-{:03}-{:.8}.json", folder,
                                                    fmt::gmtime(now.tv_sec),
                                                    now.tv_nsec / 1'000'000, unique_name()));
}

std::vector<std::shared_ptr<RecoveryFile>> RecoveryFile::abandoned(const std::string& folder) {
  std::error_code ignored;
  const std::filesystem::directory_iterator listing(folder, ignored);
  std::vector<std::shared_ptr<RecoveryFile>> files;
  for (const auto& path : std::set<std::filesystem::path>(begin(listing), end(listing))) {
    auto file = std::make_shared<RecoveryFile>(path);
    // Its owner may have removed it between the listing and the lock.
    if (path.extension() == ".json" && file->lock() && is_regular_file(path, ignored)) {
      files.push_back(std::move(file));
    }
  }
  return files;
}

bool RecoveryFile::lock() {
  lock_ = Descriptor(open((path_ + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  // Where locking is not possible at all, showing a run twice is better than never.
  return !lock_ || flock(lock_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

RunPtr RecoveryFile::read() {
  const std::scoped_lock guard(mutex_);
  auto run = share_large(open_run(path_));
  written_ = run;
  return run;
}

void RecoveryFile::write(const RunPtr& run) {
  const std::scoped_lock guard(mutex_);
  if (removed_ || written_.lock() == run) {
    return;
  }
  std::error_code told_by_saving;
  create_directories(std::filesystem::path(path_).parent_path(), told_by_saving);
  if (!lock_) {
    lock();
  }
  save_run(*run, path_);
  written_ = run;
}

bool RecoveryFile::holds(const RunPtr& run) {
  const std::scoped_lock guard(mutex_);
  return written_.lock() == run;
}

void RecoveryFile::remove() {
  const std::scoped_lock guard(mutex_);
  removed_ = true;
  unlink(path_.c_str());
  unlink((path_ + ".lock").c_str());
}

}  // namespace wf
