#pragma once

#include "ui/session/session.hpp"

namespace wf {

/// Puts the `ncu` command for the selected point on the clipboard, or tells why there is none.
void copy_ncu_command(Session& session);

}  // namespace wf
