#include "ui/picture/animation.hpp"

#include <fmt/core.h>

#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/picture/gif.hpp"
#include "ui/picture/pdf.hpp"

namespace wf {

namespace {

constexpr double frame_seconds = 1.2;
constexpr double last_frame_seconds = 3;

}  // namespace

struct AnimationWriter::State {
  std::string numbered(size_t frame) const {
    const size_t dot = path.rfind('.');
    const size_t digits = std::max<size_t>(std::to_string(animation.size).size(), 2);
    return fmt::format("{}-{:0{}}{}", path.substr(0, dot), frame + 1, digits, path.substr(dot));
  }

  Animation animation;
  std::string path;
  PictureSettings settings;
  Sheet sheet;
  std::optional<GifWriter> gif;
  std::optional<PdfPages> pdf;
  size_t drawn = 0;
};

void require_animation_name(const std::string& path) {
  const std::string ending = extension_of(path);
  if (ending != ".gif" && ending != ".pdf" && ending != ".png") {
    throw InputError(fmt::format("cannot tell the format of {}; end the name in .gif, .pdf or .png",
                                 quote(path)));
  }
}

AnimationWriter::AnimationWriter(Animation animation, const std::string& path,
                                 const PictureSettings& settings)
    : state_(new State{std::move(animation), path, settings}) {
  require_animation_name(path);
  if (state_->animation.size > max_animation_frames) {
    throw InputError(
        fmt::format("this trace has {} frames, and the limit is {}; choose a shorter input",
                    state_->animation.size, max_animation_frames));
  }
  const Figure first = state_->animation.frame(0);
  state_->sheet = lay_out_sheet(first, settings);
  if (extension_of(path) == ".pdf") {
    state_->pdf.emplace(first, settings, state_->sheet);
  } else {
    require_rasterable(state_->sheet);
  }
  if (extension_of(path) == ".gif") {
    state_->gif.emplace(state_->sheet.pixels);
  }
  require_writable(state_->gif || state_->pdf ? path : state_->numbered(0));
}

AnimationWriter::~AnimationWriter() = default;

bool AnimationWriter::draw_next() {
  auto& [animation, path, settings, sheet, gif, pdf, drawn] = *state_;
  const Figure figure = animation.frame(drawn);
  const bool last = drawn + 1 == animation.size;
  if (pdf) {
    pdf->add(figure);
  } else if (gif) {
    gif->add(to_image(figure, settings, sheet, sheet.pixels),
             last ? last_frame_seconds : frame_seconds);
  } else {
    write_png(to_image(figure, settings, sheet, sheet.pixels), state_->numbered(drawn),
              settings.colours().grey);
  }
  if (last && (gif || pdf)) {
    write_file(path, gif ? gif->finish() : pdf->finish().toStdString());
  }
  ++drawn;
  return !last;
}

std::string AnimationWriter::progress() const {
  const State& state = *state_;
  if (state.drawn < state.animation.size) {
    return fmt::format("frame {} of {}", state.drawn + 1, state.animation.size);
  }
  return counted(state.drawn, "frame") + " to " +
         (state.gif || state.pdf ? state.path
                                 : state.numbered(0) + " … " + state.numbered(state.drawn - 1));
}

}  // namespace wf
