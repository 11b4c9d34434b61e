// Passes a job to a second engine, which runs inside Python, and replaces that engine when Python
// crashes or hangs.
#pragma once

#include "engine/formats/messages.hpp"

namespace wf {

/// Sends a Point for each case and then Done, and returns nothing. If Python cannot load an engine,
/// it sends nothing and returns why.
std::string run_in_python(const Job& job, const Send& send);

}  // namespace wf
