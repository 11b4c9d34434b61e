// Results go to standard output; all else goes to standard error.
#pragma once

#include <cstdio>
#include <string_view>

#include "engine/system/stopwatch.hpp"

namespace wf {

/// Throws an InputError if the output cannot take it, as on a full disk.
void print(std::string_view text, std::FILE* output = stdout);

/// One line for the user, after "warpfold: ".
void say(std::string_view message);

/// One line that is rewritten in place on a terminal. Elsewhere, a line every few seconds.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  void show(std::string_view text);
  void clear();

 private:
  bool on_terminal_;
  bool showing_ = false;
  Stopwatch since_shown_;
};

}  // namespace wf
