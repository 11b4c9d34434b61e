#include "engine/user/helper_kernels.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace wf::user {

std::string helper(std::string_view name, const Case& point, const UserLaunch* stage) {
  const std::string operation = "warpfold::" + accumulator_operation_name(point);
  return fmt::format("warpfold::{}<{}, {}>", name, operation,
                     stage != nullptr && stage->narrow_output
                         ? stage->signature.find(Role::out)->type_name
                         : operation + "::Value");
}

std::string length_helper(const Parameter& length) {
  return fmt::format("warpfold::store_length<{}>", length.type_name);
}

std::string variable_helper(std::string_view name, const Case& point, const UserLaunch& config) {
  return fmt::format("warpfold::{}<warpfold::{}, &{}>", name, accumulator_operation_name(point),
                     config.result_variable);
}

uint64_t blocks_for(uint64_t count, uint64_t tile) {
  return std::max<uint64_t>((count + tile - 1) / tile, 1);
}

Launch elementwise(std::string entry, std::vector<Argument> arrays, uint64_t count) {
  arrays.emplace_back(count);
  return {std::move(entry), blocks_for(count, finisher_block), finisher_block, 0, false,
          std::move(arrays)};
}

}  // namespace wf::user
