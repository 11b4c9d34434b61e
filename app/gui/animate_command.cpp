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

/// The first fault; for a wrong result, a block's whole tree; or else the kernel's most telling
/// line.
Exit draw_still(const Arguments& arguments) {
  std::vector<stepping::Panel> panels = read_panels();
  for (auto& [picture, request] : panels) {
    const stepping::Timeline& timeline = *picture.timeline;
    picture.whole = timeline.trace.faults.empty() && !timeline.trace.correct;
    picture.frame = picture.whole ? timeline.main_scene().last_move : timeline.key_frame();
    picture.tree = std::make_shared<const stepping::Tree>(
        stepping::build_tree(timeline, timeline.frames[picture.frame].scene));
  }
  const PictureSettings settings = picture_settings(arguments);
  with_no_display([&] {
    prepare_export(stepping::step_figure(std::move(panels)), arguments["o"], settings)();
    print("wrote " + printable(arguments["o"]) + '\n');
  });
  return Exit::fine;
}

Exit animate(const Arguments& arguments) {
  if (arguments.has("still")) {
    return draw_still(arguments);
  }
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
  options.push_back({"still", "", "Draw one picture, of the first fault if there is one"});
  return {.name = "animate",
          .summary = "Draw the traces on standard input; 'warpfold trace -o' calls this",
          .options = options,
          .examples = "  warpfold trace --kernel shuffle -o shuffle.gif",
          .run = animate};
}

}  // namespace wf
