// Finds where a kernel leaves its result, once it is known what its blocks read.
#pragma once

#include "engine/user/kernel_watch.hpp"

namespace wf::user {

/// `first` is a probe of its first block on a long input. Returns and throws as observe() does.
std::string observe_output(const KernelWatch& watch, Probe& first);

}  // namespace wf::user
