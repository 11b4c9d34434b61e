// `warpfold plot --view trace`.
#include <fmt/core.h>

#include "app/gui/commands.hpp"
#include "engine/session/trace_request.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "ui/views/step/step_figure.hpp"

namespace wf {
namespace {

using namespace stepping;

std::vector<const KernelInfo*> kernels_of(const Arguments& arguments) {
  std::vector<const KernelInfo*> kernels;
  arguments.with("kernel", [&](const auto& text) {
    for (const std::string_view id : split(text, ',')) {
      kernels.push_back(&kernel_named(id));
    }
  });
  const size_t count = kernels.size() + (!arguments.has("source") ? 0 : 1);
  if (count == 0 || count > 2) {
    throw InputError(
        "--view trace draws one kernel or two; name them with --kernel or --source, as in "
        "'--kernel strided-shared,sequential-shared'");
  }
  if (!arguments.has("source") && arguments.has("launch")) {
    throw InputError("--launch describes a kernel of your own, so it needs --source");
  }
  return kernels;
}

std::vector<TraceRequest> requests_for(const Arguments& arguments) {
  const std::vector<const KernelInfo*> kernels = kernels_of(arguments);
  // What is not given suits the kernels, as in the window.
  TraceRequest input{.values = arguments["values"], .steps = true};
  arguments.with("op", [&](const auto& text) { input.op = parse_id<Op>(text); });
  for (const KernelInfo* kernel : kernels) {
    const TraceRequest fitted = fitted_to(*kernel, input);
    input.op = !arguments.has("op") ? fitted.op : input.op;
    input.type = fitted.type;
    input.block = fitted.block;
    input.width = fitted.width;
  }
  arguments.with("type", [&](const auto& text) { input.type = parse_id<Type>(text); });
  arguments.with("block", [&](const auto& text) {
    input.block = parse_count(text);
    if (input.block == 0 || input.block > 1024) {
      throw InputError("a block has from 1 to 1024 threads");
    }
  });
  arguments.with("ptx", [&](const auto& text) {
    input.debug_ptx = is_second(text, "choice", "optimised", "debug");
  });
  std::optional<uint64_t> length;
  arguments.with("at", [&](const auto& text) { length = parse_length(text, input); });
  input = with_input(input, length, kernels);

  std::vector<TraceRequest> requests;
  if (arguments.has("source")) {
    TraceRequest& user = requests.emplace_back(input);
    user.file.path = arguments["source"];
    arguments.with("launch", [&](const auto& word) { user.file.options.push_back("--" + word); });
    if (!arguments.has("type") || !kernels.empty()) {
      user.type.reset();
    }
  }
  for (const KernelInfo* kernel : kernels) {
    requests.emplace_back(input).kernel = kernel->id;
  }
  return requests;
}

Picture traced(const TraceRequest& request) {
  TimelinePtr timeline;
  try {
    timeline = std::make_shared<const Timeline>(run_trace(request, StopFlag()));
  } catch (const EngineError& error) {
    constexpr std::string_view prefix = "warpfold: ";
    const std::string_view said = error.what();
    throw InputError(std::string(said.substr(said.starts_with(prefix) ? prefix.size() : 0)));
  }
  if (timeline->frames.empty()) {
    std::string problem = quote(timeline->trace.kernel) + " has no trace to draw";
    append(problem, ": ", timeline->trace.unsupported);
    throw InputError(problem);
  }
  return {.timeline = timeline};
}

/// Reads a list that has an item for each panel.
template <class Read>
void for_each_panel(const Arguments& arguments, const char* name, std::vector<Panel>& panels,
                    Read read) {
  arguments.with(name, [&](const auto& text) {
    const auto items = split(text, ',');
    if (items.size() != panels.size()) {
      throw InputError(fmt::format("give one for each kernel, so {}", panels.size()));
    }
    for (size_t i = 0; i < items.size(); ++i) {
      read(items[i], panels[i].picture);
    }
  });
}

void choose_frame(std::string_view text, Picture& picture) {
  const size_t frames = picture.timeline->frames.size();
  const size_t number = whole_text_as<size_t>(text).value_or(0);
  if (number == 0 || number > frames) {
    throw InputError(fmt::format("{} is not a frame from 1 to {}", quote(text), frames));
  }
  picture.frame = number - 1;
}

void choose_cell(std::string_view text, Picture& picture) {
  if (text == "none") {
    return;
  }
  const auto parts = split(text, ':');
  const auto part = [&](size_t i) {
    return parts.size() == 2 ? whole_text_as<size_t>(parts[i]).value_or(SIZE_MAX) : SIZE_MAX;
  };
  const Tree& tree = *picture.tree;
  if (part(0) < tree.strips.size() && part(1) < tree.band_of(part(0)).cells()) {
    picture.picked = CellRef{part(0), part(1)};
  }
  if (picture.picked_value() == nullptr) {
    throw InputError(quote(text) +
                     " is not the ROW:CELL of a value in this frame; both count from 0");
  }
}

}  // namespace

Figure traced_figure(const Arguments& arguments) {
  bool whole = false;
  arguments.with("tree",
                 [&](const auto& text) { whole = is_second(text, "choice", "line", "whole"); });
  std::vector<Panel> panels;
  for (const TraceRequest& request : requests_for(arguments)) {
    panels.push_back({traced(request), request});
  }
  const Playback playback(
      {panels[0].picture.timeline, panels.size() > 1 ? panels[1].picture.timeline : nullptr});
  const size_t key = playback.key_moment();
  for (size_t side = 0; side < panels.size(); ++side) {
    Picture& picture = panels[side].picture;
    // A value to trace back is looked for in the finished tree.
    picture.frame = arguments.has("pick") ? picture.timeline->main_scene().last_move
                                          : playback.frame(key, side);
    arguments.with("lanes", [&](const auto& text) {
      picture.all_lanes = is_second(text, "choice", "used", "all");
    });
  }
  for_each_panel(arguments, "frame", panels, choose_frame);
  for (auto& [picture, request] : panels) {
    const Timeline& timeline = *picture.timeline;
    picture.tree =
        std::make_shared<const Tree>(build_tree(timeline, timeline.frames[picture.frame].scene));
    picture.whole = whole;
  }
  for_each_panel(arguments, "pick", panels, choose_cell);
  return step_figure(std::move(panels));
}

}  // namespace wf
