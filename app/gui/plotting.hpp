// What the views of `warpfold plot` share.
#pragma once

#include <array>

#include "app/gui/commands.hpp"
#include "engine/text/errors.hpp"
#include "ui/picture/export.hpp"

namespace wf {

/// Reads an option if it was given, and names it in any error.
template <class Read>
void option(std::string_view name, const std::string& text, Read read) {
  try {
    if (!text.empty()) {
      read(text);
    }
  } catch (const InputError& error) {
    throw InputError("--" + std::string(name) + ": " + error.what());
  }
}

/// Whether the text is the second of two words. Throws unless it is one of them.
inline bool is_second(std::string_view text, const char* what, const char* first,
                      const char* second) {
  return index_of_id(text, {first, second}, what) == 1;
}

/// Runs the simulator. Needs no Qt application.
Figure traced_figure(const PlotArguments& arguments);

}  // namespace wf
