// The two jobs of warpfold-gui. Each returns the exit status, or throws an InputError.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace wf {

/// The options of `warpfold gui`, as typed.
struct GuiArguments {
  std::vector<std::string> files;
  std::string preset;
  std::optional<std::string> remote;
  std::string remote_program;
  std::string theme;
};

/// The options of `warpfold plot`, as typed.
struct PlotArguments {
  std::vector<std::string> files;
  std::string output;
  std::string view;
  std::string metric;
  std::string x;
  std::string baseline;
  std::string reference;
  std::string clock;
  std::string at;
  std::vector<std::string> only;
  std::string x_scale;
  std::string y_scale;
  std::string phases;
  std::string size;
  std::string title;
  std::string theme;
};

int open_window(const GuiArguments& arguments);
int plot(const PlotArguments& arguments);

}  // namespace wf
