#pragma once

#include <stdexcept>

namespace wf {

/// A bad option or file, or a file that cannot be written. One line, fit to show as it is.
class InputError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A point cannot be measured here, for the reason given. The sweep goes on.
class Skipped : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace wf
