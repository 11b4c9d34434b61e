#include "engine/formats/npy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <tuple>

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

/// The type to read it as, and the bytes of a stored element.
std::pair<Type, size_t> type_of(std::string_view dtype) {
  const std::string_view code = dtype.substr(dtype.find_first_of("<>|=") == 0 ? 1 : 0);
  for (const auto& [other, type, bytes] : {std::tuple{"b1", Type::u8, 1},
                                           {"i2", Type::i32, 2},
                                           {"u2", Type::u32, 2},
                                           {"bfloat16", Type::bf16, 2}}) {
    if (code == other) {
      return {type, bytes};
    }
  }
  const auto& rows = EnumTable<Type>::rows;
  const auto* found = std::ranges::find(rows, code, &TypeInfo::numpy_code);
  if (found == rows.end() || code.empty()) {
    throw InputError(
        fmt::format("its dtype {} is not supported; convert it with astype to a bool, integer or "
                    "float type of up to 64 bits",
                    quote(dtype)));
  }
  return {found->value, found->bytes};
}

}  // namespace

NpyFile::NpyFile(const std::string& path, const std::vector<Type>& wanted) {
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
    if (const Type own = type_ == Type::i32 ? Type::i16 : Type::u16;
        stored_bytes_ < size_of(type_) && wanted == std::vector{own}) {
      type_ = own;
    }
    if (data_.size() / stored_bytes_ < size_) {
      throw InputError(fmt::format("it is cut short: {} elements need {} bytes, and it holds {}",
                                   size_, size_ * stored_bytes_, data_.size()));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", quote(path), error.what()));
  }
}

void NpyFile::read_header(std::string_view header) {
  const std::string_view descr = after_key(header, "descr");
  const std::string_view dtype =
      descr.starts_with('[') ? "structured" : enclosed(descr, descr.empty() ? '\'' : descr[0]);
  std::tie(type_, stored_bytes_) = type_of(dtype);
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
  const size_t size = stored_bytes_;
  std::memcpy(element, data_.data() + place_in_file(index) * size, size);
  if (swapped_) {
    std::reverse(element, element + size);
  }
  if (size < size_of(type_)) {
    uint16_t stored = 0;
    std::memcpy(&stored, element, size);
    const int32_t widened = type_ == Type::i32 ? static_cast<int16_t>(stored) : stored;
    std::memcpy(element, &widened, sizeof widened);
  }
}

std::vector<int64_t> read_offsets(const std::string& path, uint64_t n) {
  const NpyFile file(path);
  const auto refuse = [&](const std::string& why) {
    throw InputError(fmt::format("cannot take segments from {}: {}", quote(path), why));
  };
  if (is_float(file.type()) || file.shape().size() != 1 || file.size() == 0) {
    refuse("offsets are integers in one dimension, one more than there are segments");
  }
  const size_t unused = 64 - 8 * size_of(file.type());
  const bool is_signed = info_of(file.type()).kind == NumberKind::signed_integer;
  std::vector<int64_t> offsets(file.size());
  for (size_t i = 0; i < offsets.size(); ++i) {
    int64_t& offset = offsets[i];
    file.read(i, reinterpret_cast<std::byte*>(&offset));
    offset = is_signed ? offset << unused >> unused : offset;
    if (is_signed && offset < 0) {
      refuse(fmt::format("offset {} is {}, which is negative", i, offset));
    } else if (static_cast<uint64_t>(offset) > n) {
      refuse(fmt::format("offset {} is {}, past the end of the {} elements", i,
                         static_cast<uint64_t>(offset), n));
    } else if (i > 0 && offset < offsets[i - 1]) {
      refuse(fmt::format("offset {} decreases from {} to {}", i, offsets[i - 1], offset));
    }
  }
  return offsets;
}

}  // namespace wf
