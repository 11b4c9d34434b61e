#include <array>
#include <memory>

#include "engine/system/files.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

constexpr int gzip_window = 16 + MAX_WBITS;  // the 16 asks zlib for gzip's framing

/// Passes all of `input` through a stream that has been set up.
std::string pump(z_stream& stream, std::string_view input, int (*step)(z_streamp, int),
                 int (*end)(z_streamp), int flush) {
  const std::unique_ptr<z_stream, int (*)(z_streamp)> owner(&stream, end);
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
  std::string output;
  std::array<char, 1 << 16> buffer{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    status = step(&stream, flush);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw InputError("its compressed data is damaged or cut short");
    }
    const size_t bytes = buffer.size() - stream.avail_out;
    if (output.size() + bytes > max_file_bytes) {
      throw InputError("it holds more than the " + format_bytes(max_file_bytes) + " allowed");
    }
    output.append(buffer.data(), bytes);
  }
  return output;
}

}  // namespace

bool is_gzip(std::string_view bytes) {
  return bytes.starts_with("\x1f\x8b");
}

std::string gzip(std::string_view text) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, gzip_window, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  return pump(stream, text, deflate, deflateEnd, Z_FINISH);
}

std::string gunzip(std::string_view bytes) {
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window) != Z_OK) {
    throw std::bad_alloc();
  }
  return pump(stream, bytes, inflate, inflateEnd, Z_NO_FLUSH);
}

}  // namespace wf
