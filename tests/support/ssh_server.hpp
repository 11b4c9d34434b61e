// A real sshd on 127.0.0.1; scripts/lib/loopback-sshd describes it. All in the header, since the
// window's tests use it too.
#pragma once

#include <cstdlib>
#include <string>

#include <unistd.h>

#include "engine/system/process.hpp"

namespace wf::test {

/// Puts a folder first on this process's PATH for a while.
class FirstOnPath {
 public:
  explicit FirstOnPath(const std::string& folder) : usual_(std::getenv("PATH")) {
    setenv("PATH", (folder + ':' + usual_).c_str(), 1);
  }
  FirstOnPath(const FirstOnPath&) = delete;
  FirstOnPath& operator=(const FirstOnPath&) = delete;
  ~FirstOnPath() { setenv("PATH", usual_.c_str(), 1); }

 private:
  std::string usual_;
};

/// While it lives, `ssh` reaches this server whatever the host, and finds the built program there.
class SshServer {
 public:
  static constexpr const char* absent = "there is no sshd; scripts/test gets one";

  explicit SshServer(const std::string& folder)
      : script_({WARPFOLD_SOURCE_DIR "/scripts/lib/loopback-sshd", folder}),
        state_(script_.read_line(StopFlag()).value_or("")),
        path_(folder + "/bin") {
    if (state_.empty() || (ready() && symlink(sibling_program("warpfold").c_str(),
                                              (folder + "/home/bin/warpfold").c_str()) != 0)) {
      throw std::runtime_error("sshd did not start: " + script_.cause_of_end());
    }
  }
  SshServer(const SshServer&) = delete;
  SshServer& operator=(const SshServer&) = delete;
  ~SshServer() { script_.dismiss(); }

  bool ready() const { return state_ == "ready"; }

 private:
  Process script_;
  std::string state_;
  FirstOnPath path_;
};

}  // namespace wf::test
