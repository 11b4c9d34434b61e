#include "engine/formats/npy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "engine/system/input_files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// Takes the header off the front of the file: a Python dictionary, after its length.
std::string_view take_header(std::string_view& file) {
  if (!file.starts_with(magic)) {
    throw InputError(file.starts_with("PK")
                         ? "it is an .npz archive; save one array with numpy.save"
                         : "it is not a NumPy .npy file; save the array with numpy.save");
  }
  const auto take = [&](size_t bytes) {
    if (file.size() < bytes) {
      throw InputError("it is cut short inside its header");
    }
    file.remove_prefix(bytes);
    return std::string_view(file.data() - bytes, bytes);
  };
  const int major = static_cast<unsigned char>(take(magic.size() + 2)[magic.size()]);
  if (major < 1 || major > 3) {
    throw InputError(fmt::format("it has .npy version {}, and 1 to 3 are known", major));
  }
  size_t length = 0;
  unsigned shift = 0;
  for (const char byte : take(major == 1 ? 2 : 4)) {
    length |= size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  return take(length);
}

/// The text that follows a key of the dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) {
    throw InputError(fmt::format("its header has no '{}'", key));
  }
  return trim(header.substr(colon + 1));
}

/// What stands between the first character and the next `close`.
std::string_view enclosed(std::string_view text, char close) {
  const size_t end = text.find(close, 1);
  if (end == std::string_view::npos) {
    throw InputError("its header is damaged");
  }
  return text.substr(1, end - 1);
}

Type type_of(std::string_view dtype) {
  const auto& rows = EnumTable<Type>::rows;
  const std::string_view code = dtype.substr(dtype.find_first_of("<>|=") == 0 ? 1 : 0);
  const auto* found = std::ranges::find(rows, code, &TypeInfo::numpy_code);
  if (found == rows.end() || code.empty()) {
    throw InputError(
        fmt::format("its dtype {} is not supported; convert it with astype to uint8, int32, int64, "
                    "float16, float32 or float64",
                    quote(dtype)));
  }
  return found->value;
}

}  // namespace

NpyFile::NpyFile(const std::string& path) {
  const Descriptor file = open_input_file(path);
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    fail_with_errno("read", path);
  }
  try {
    const auto bytes = static_cast<size_t>(status.st_size);
    if (!S_ISREG(status.st_mode) || bytes == 0) {
      throw InputError(S_ISREG(status.st_mode) ? "it is empty" : "it is not an ordinary file");
    }
    void* address = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, file.get(), 0);
    if (address == MAP_FAILED) {
      throw InputError("it cannot be mapped into memory");
    }
    mapping_ = {static_cast<const char*>(address),
                [address, bytes](const char*) { munmap(address, bytes); }};
    data_ = {mapping_.get(), bytes};
    read_header(take_header(data_));
    if (data_.size() / size_of(type_) < size_) {
      throw InputError(fmt::format("it is cut short: {} elements need {} bytes, and it holds {}",
                                   size_, size_ * size_of(type_), data_.size()));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", quote(path), error.what()));
  }
}

void NpyFile::read_header(std::string_view header) {
  const std::string_view descr = after_key(header, "descr");
  const std::string_view dtype =
      descr.starts_with('[') ? "structured" : enclosed(descr, descr.empty() ? '\'' : descr[0]);
  type_ = type_of(dtype);
  swapped_ = dtype.starts_with(std::endian::native == std::endian::little ? '>' : '<');
  fortran_order_ = after_key(header, "fortran_order").starts_with("True");
  for (std::string_view item : split(enclosed(after_key(header, "shape"), ')'), ',')) {
    if (item.empty()) {
      continue;  // after the comma of "(5,)"
    }
    item.remove_suffix(item.ends_with('L') ? 1 : 0);  // as Python 2 wrote it
    const auto extent = whole_text_as<uint64_t>(item);
    if (!extent || (size_ != 0 && *extent > max_count / size_)) {
      throw InputError(fmt::format("its shape has the impossible extent {}", quote(item)));
    }
    shape_.push_back(*extent);
    size_ *= *extent;
  }
}

uint64_t NpyFile::place_in_file(uint64_t index) const {
  if (!fortran_order_) {
    return index;
  }
  // The last axis runs fastest in `index` and slowest in the file.
  uint64_t place = 0;
  for (size_t axis = shape_.size(); axis-- > 0;) {
    place = place * shape_[axis] + index % shape_[axis];
    index /= shape_[axis];
  }
  return place;
}

void NpyFile::read(uint64_t index, std::byte* element) const {
  const size_t size = size_of(type_);
  std::memcpy(element, data_.data() + place_in_file(index) * size, size);
  if (swapped_) {
    std::reverse(element, element + size);
  }
}

void resolve_input_file(Sweep& sweep) {
  if (sweep.patterns != std::vector{Pattern::file}) {
    return;
  }
  const NpyFile file(sweep.source);
  if (!sweep.types.empty() && sweep.types != std::vector{file.type()}) {
    throw InputError(fmt::format("{} holds {}; leave --type out, or give that type",
                                 quote(sweep.source), id_of(file.type())));
  }
  sweep.types = {file.type()};
  if (sweep.sizes.empty() || file.size() == 0) {
    sweep.sizes = {file.size()};
  }
}

}  // namespace wf
