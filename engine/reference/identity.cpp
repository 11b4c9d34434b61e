#include "engine/reference/identity.hpp"

#include <cstring>
#include <limits>

#include "engine/core/accumulator.hpp"
#include "engine/reference/elements.hpp"

namespace wf {
namespace {

template <class T>
T identity_of(Op op) {
  const bool least = op == Op::min || op == Op::argmin;
  if (!least && op != Op::max && op != Op::argmax) {
    return static_cast<T>(op == Op::product ? 1.0 : 0.0);
  }
  if constexpr (Real<T>) {
    return static_cast<T>((least ? 1 : -1) * std::numeric_limits<double>::infinity());
  } else {
    return least ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  }
}

template <class T>
std::vector<std::byte> cells_of(T value, size_t cell_bytes, uint64_t count) {
  std::vector<std::byte> bytes(count * cell_bytes);
  for (size_t at = 0; at < bytes.size(); at += cell_bytes) {
    std::memcpy(&bytes[at], &value, sizeof value);
    if (cell_bytes > index_offset) {
      std::memcpy(&bytes[at + index_offset], &no_index, sizeof no_index);
    }
  }
  return bytes;
}

}  // namespace

std::vector<std::byte> identity_elements(const InputSpec& input, uint64_t count) {
  return with_element_type(
      input.type, [&]<class T>() { return cells_of(identity_of<T>(input.op), sizeof(T), count); });
}

std::vector<std::byte> identity_accumulators(const InputSpec& input, uint64_t count) {
  const auto cells = [&](auto value) { return cells_of(value, accumulator_bytes(input), count); };
  switch (accumulator_of(input)) {
    case Scalar::u32:
      return cells(uint32_t{identity_of<uint8_t>(input.op)});
    case Scalar::i32:
      return cells(identity_of<int32_t>(input.op));
    case Scalar::u64:
    case Scalar::i64:
      return cells(identity_of<int64_t>(input.op));
    case Scalar::f32:
      return cells(identity_of<float>(input.op));
    case Scalar::f64:
      break;
  }
  return cells(identity_of<double>(input.op));
}

}  // namespace wf
