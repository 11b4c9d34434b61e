// The variants of a user's kernel that `tune` tries.
#pragma once

#include "app/command/command.hpp"
#include "engine/session/inspecting.hpp"

namespace wf {

struct Variant {
  UserKernel kernel;
  RequestedCase requested;
  Inspection inspection;
};

/// Every combination of --param, --grid and the sweep's block sizes. Throws an InputError.
std::vector<Variant> read_variants(const Arguments& arguments, const Sweep& sweep);

/// Compiles each and checks it in the simulator. False after Ctrl-C. Throws an InputError if none
/// can be launched.
bool inspect_variants(EngineClient& client, uint64_t device, std::vector<Variant>& variants,
                      const StopFlag& stop);

}  // namespace wf
