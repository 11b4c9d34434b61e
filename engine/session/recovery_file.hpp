#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "engine/plot/chart.hpp"
#include "engine/system/files.hpp"

namespace wf {

/// An ordinary run file that keeps unsaved measurements. Its owner holds a lock on a file beside
/// it, which the system releases however the process ends. Any thread may use it.
class RecoveryFile {
 public:
  /// A new one. Nothing touches the disk until it is written.
  static std::shared_ptr<RecoveryFile> create(const std::string& folder);
  /// Takes over those that nobody holds, oldest first.
  static std::vector<std::shared_ptr<RecoveryFile>> abandoned(const std::string& folder);

  explicit RecoveryFile(std::string path) : path_(std::move(path)) {}

  // Each of these throws an InputError.
  RunPtr read();
  /// Does nothing if the file holds this state already, or has been removed.
  void write(const RunPtr& run);

  bool holds(const RunPtr& run);
  void remove();

 private:
  bool lock();

  std::string path_;
  std::mutex mutex_;
  Descriptor lock_;
  std::weak_ptr<const Run> written_;
  bool removed_ = false;
};

}  // namespace wf
