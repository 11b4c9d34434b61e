// What a user's kernel is seen to do when one block of it is given far more than its share.
#pragma once

#include "engine/user/device_code.hpp"
#include "engine/user/launch.hpp"

namespace wf::user {

struct ObservedAccesses {
  uint64_t items = 0;    // elements that a thread read; 0 if that could not be told
  bool strides = false;  // the block read on to the end
  std::optional<Output> output;
  bool writes_input = false;
  bool reads_input = true;
  uint64_t grid = 0;  // 1 for one that reads to the end however many blocks there are
};

/// Goes by accesses, not by results, so a kernel with a mistake still gets its shape. One that the
/// simulator cannot run is judged by its instructions.
ObservedAccesses observe(const UserLaunch& config, const Case& point, const DeviceCode& code);

/// The PTX of the first entry.
std::string_view body_of(const CompiledCode& ptx);

}  // namespace wf::user
