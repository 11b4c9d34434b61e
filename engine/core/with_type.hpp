#pragma once

#include <cstdint>

#include "engine/core/types.hpp"

namespace wf {

/// Calls `work.operator()<T>()` with the C++ type of `type`. The host and the GPU each have their
/// own 16-bit floats.
template <class Half, class BrainFloat, class Work>
decltype(auto) with_type(Type type, Work work) {
  switch (type) {
    case Type::u8:
      return work.template operator()<uint8_t>();
    case Type::i32:
      return work.template operator()<int32_t>();
    case Type::i64:
      return work.template operator()<int64_t>();
    case Type::f16:
      return work.template operator()<Half>();
    case Type::bf16:
      return work.template operator()<BrainFloat>();
    case Type::f32:
      return work.template operator()<float>();
    case Type::f64:
      break;
  }
  return work.template operator()<double>();
}

}  // namespace wf
