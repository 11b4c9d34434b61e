// The jobs of warpfold-gui. Each returns the exit status, or throws an InputError.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/plot/plot_option.hpp"

namespace wf {

/// The options of `warpfold gui`, as typed.
struct GuiArguments {
  std::vector<std::string> files;
  std::string preset;
  std::optional<std::string> remote;
  std::string remote_program;
  std::string theme;
};

/// The options of `warpfold plot` that only the Step view has.
struct StepArguments {
  std::string kernel;
  std::string source;
  std::vector<std::string> launch;
  std::string op;
  std::string type;
  std::string block;
  std::string values;
  std::string ptx;
  std::string frame;
  std::string tree;
  std::string pick;

  bool operator==(const StepArguments&) const = default;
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
  std::string x_range;
  std::string y_range;
  std::vector<std::string> names;
  StepArguments step;
  PlotOptions picture;

  bool operator==(const PlotArguments&) const = default;
};

/// The options of `warpfold report`, as typed.
struct ReportArguments {
  std::string file;
  std::string output;
  std::string title;
};

int open_window(const GuiArguments& arguments);
int plot(const PlotArguments& arguments);
int report(const ReportArguments& arguments);

/// Does the work within a Qt application that needs no display.
void with_no_display(const std::function<void()>& work);

}  // namespace wf
