#pragma once

#include "engine/user/resolve.hpp"

namespace wf::user {

/// Runs the trials, and for a kernel that fails looks for the lengths at which it is right. Sets
/// the inspection's soundness, coverage, summary and counts, and adds to its findings.
void give_verdict(const ResolvedKernel& resolved, const std::vector<uint64_t>& asked,
                  Inspection& inspection);

}  // namespace wf::user
