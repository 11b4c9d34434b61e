#pragma once

#include "app/command/command.hpp"

namespace wf {

/// How a picture looks. `plot` and `trace` both take these, and warpfold-gui reads them.
inline std::vector<Option> picture_options() {
  return {{"style", "NAME", "screen, slide, paper or grey; sets the options below"},
          {"size", "WxH", "1920x1080, 84x60mm, 6.5x4in; a width alone fits the height"},
          {"dpi", "NUMBER", "Pixels per inch (default 96; 300 for a size in mm or in)"},
          {"font", "FAMILY", "An installed font"},
          {"font-size", "POINTS", "The size of axis labels, or auto to scale with the picture"},
          {"theme", "NAME", "light (default), dark or grey"},
          {"title", "TEXT", "A title of your own"},
          {"heading", "on|off", "Title and subtitle"},
          {"footer", "on|off", "GPU, versions and method"}};
}

}  // namespace wf
