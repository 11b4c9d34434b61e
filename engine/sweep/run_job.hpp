#pragma once

#include "engine/formats/messages.hpp"
#include "engine/sweep/heat.hpp"

namespace wf {

using Send = std::function<void(const Message&)>;

/// Sends a Point for each case and then Done, and returns true. After a fault on the card it sends
/// Spoiled instead of the rest and returns false: the process must then end.
bool run_job(const Job& job, const EngineInfo& engine, const OpenRig& open_rig, const Send& send);

}  // namespace wf
