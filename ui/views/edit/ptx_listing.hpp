#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/core/user_kernel.hpp"

namespace wf {

/// PTX to read: its debugging tables give way to comments that quote the source.
struct PtxListing {
  PtxListing() = default;
  PtxListing(std::string_view ptx, const UserKernel& kernel);

  std::string text;
  std::map<int, std::vector<int>> rows;  // of the text, for each line of the source; both from 1
};

}  // namespace wf
