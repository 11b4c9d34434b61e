// The drawing half of `warpfold trace -o FILE`, as that program has no Qt.
#include <iostream>

#include "app/command/console.hpp"
#include "app/command/picture_options.hpp"
#include "app/gui/commands.hpp"
#include "engine/formats/trace_json.hpp"
#include "engine/system/files.hpp"
#include "engine/text/text.hpp"
#include "ui/picture/picture_settings.hpp"
#include "ui/views/step/step_figure.hpp"

namespace wf {

namespace {

std::vector<stepping::Panel> read_panels() {
  std::vector<stepping::Panel> panels;
  for (std::string line; std::getline(std::cin, line) && !line.empty();) {
    const auto timeline = std::make_shared<const stepping::Timeline>(trace_from_json(line));
    if (timeline->frames.empty()) {
      std::string problem = quote(timeline->trace.kernel) + " has no trace to draw";
      append(problem, ": ", timeline->trace.unsupported);
      throw InputError(problem);
    }
    panels.push_back({{.timeline = timeline}});
  }
  if (panels.empty() || panels.size() > 2) {
    throw InputError("standard input must hold one trace or two, a line of JSON each");
  }
  return panels;
}

Exit animate(const Arguments& arguments) {
  refuse_empty_values(arguments);
  require_animation_name(arguments["o"]);
  PictureSettings settings = picture_settings(arguments);
  if (extension_of(arguments["o"]) == ".gif" && !arguments.has("size") && !arguments.has("style")) {
    settings.size = default_gif_size;
  }
  const Animation animation = stepping::step_animation(read_panels());
  with_no_display([&] {
    AnimationWriter writer(animation, arguments["o"], settings);
    while (writer.draw_next()) {
    }
    print("wrote " + writer.progress() + '\n');
  });
  return Exit::fine;
}

}  // namespace

Command animate_command() {
  std::vector<Option> options = picture_options();
  options.push_back({"o", "FILE", "The file to write: .gif, .pdf or .png"});
  return {.name = "animate",
          .summary = "Draw the traces on standard input; 'warpfold trace -o' calls this",
          .options = options,
          .examples = "  warpfold trace --kernel shuffle -o shuffle.gif",
          .run = animate};
}

}  // namespace wf
