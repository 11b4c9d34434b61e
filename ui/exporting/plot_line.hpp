// The command line with which `warpfold plot` draws a figure.
#pragma once

#include <string>
#include <vector>

#include "ui/picture/picture_settings.hpp"

namespace wf {

/// `files` holds a name for each of the figure's runs.
std::string plot_line(const Figure& figure, const std::vector<std::string>& files,
                      const PictureSettings& settings, const std::string& output);

}  // namespace wf
