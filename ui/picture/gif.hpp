#pragma once

#include <QImage>
#include <memory>
#include <string>

struct GifFileType;

namespace wf {

/// An animated GIF that loops, made in memory by giflib. Every failure is an InputError.
class GifWriter {
 public:
  explicit GifWriter(QSize size);
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;

  /// Stores only what differs from the frame before.
  void add(const QImage& frame, double seconds);
  std::string finish();

 private:
  void check(int status) const;

  std::string bytes_;
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> file_;
  QImage previous_;
};

}  // namespace wf
