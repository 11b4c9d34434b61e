#include "ui/picture/gif.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include <gif_lib.h>

#include "engine/text/errors.hpp"

namespace wf {

namespace {

constexpr int gif_colours = 256;
constexpr int unchanged = gif_colours - 1;  // the transparent colour, which shows the frame before

int append_bytes(GifFileType* file, const GifByteType* bytes, int count) {
  static_cast<std::string*>(file->UserData)->append(bytes, bytes + count);
  return count;
}

const QRgb* row_of(const QImage& image, int y) {
  return reinterpret_cast<const QRgb*>(image.constScanLine(y));
}

/// The commonest colours, so that flat areas keep theirs exactly. Shades that can hardly be told
/// apart count as one, which leaves room for the rarer hues at the edges of letters.
QList<QRgb> palette_of(const QImage& image) {
  std::unordered_map<QRgb, int> counts;
  for (int y = 0; y < image.height(); ++y) {
    const QRgb* row = row_of(image, y);
    for (int x = 0, first = 0; x < image.width(); first = ++x) {
      while (x + 1 < image.width() && row[x + 1] == row[first]) {
        ++x;
      }
      counts[row[first]] += x + 1 - first;
    }
  }
  std::vector<std::pair<int, QRgb>> ranked(counts.size());
  std::ranges::transform(counts, ranked.begin(),
                         [](const auto& entry) { return std::pair(entry.second, entry.first); });
  std::ranges::sort(ranked, std::greater());
  QList<QRgb> palette;
  std::set<QRgb> shades;
  for (const auto& [count, colour] : ranked) {
    const bool new_shade = shades.insert(colour & 0xf0f0f0).second;
    if (palette.size() < unchanged && (new_shade || palette.size() < 32)) {
      palette << colour;
    }
  }
  return palette;
}

}  // namespace

GifWriter::GifWriter(QSize size)
    : file_(EGifOpen(&bytes_, append_bytes, nullptr),
            [](GifFileType* file) { EGifCloseFile(file, nullptr); }) {
  if (!file_) {
    throw InputError("there is not enough memory for a GIF");
  }
  EGifSetGifVersion(file_.get(), true);
  check(EGifPutScreenDesc(file_.get(), size.width(), size.height(), 8, 0, nullptr));
  constexpr std::string_view application = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> loop_for_ever = {1, 0, 0};
  check(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(file_.get(), application.size(), application.data()));
  check(EGifPutExtensionBlock(file_.get(), loop_for_ever.size(), loop_for_ever.data()));
  check(EGifPutExtensionTrailer(file_.get()));
}

void GifWriter::check(int status) const {
  if (status != GIF_OK) {
    const char* cause = GifErrorString(file_->Error);
    throw InputError(std::string("cannot encode the GIF: ") +
                     (cause != nullptr ? cause : "giflib failed"));
  }
}

void GifWriter::add(const QImage& frame, double seconds) {
  const QList<QRgb> palette = palette_of(frame);
  QImage indexed = frame.convertToFormat(QImage::Format_Indexed8, palette);
  std::array<GifColorType, gif_colours> colours{};
  std::ranges::transform(palette, colours.begin(), [](QRgb colour) {
    return GifColorType{static_cast<GifByteType>(qRed(colour)),
                        static_cast<GifByteType>(qGreen(colour)),
                        static_cast<GifByteType>(qBlue(colour))};
  });
  const ColorMapObject map{gif_colours, 8, false, colours.data()};

  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, qRound(100 * seconds), unchanged};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check(EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  check(EGifPutImageDesc(file_.get(), 0, 0, frame.width(), frame.height(), false, &map));
  for (int y = 0; y < frame.height(); ++y) {
    uchar* line = indexed.scanLine(y);
    const QRgb* now = row_of(frame, y);
    const QRgb* before = previous_.isNull() ? nullptr : row_of(previous_, y);
    for (int x = 0; before != nullptr && x < frame.width(); ++x) {
      line[x] = now[x] == before[x] ? unchanged : line[x];
    }
    check(EGifPutLine(file_.get(), line, frame.width()));
  }
  previous_ = frame;
}

std::string GifWriter::finish() {
  file_.reset();  // which writes the trailer
  return std::move(bytes_);
}

}  // namespace wf
