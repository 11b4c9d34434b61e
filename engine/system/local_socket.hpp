// Sockets between one user's processes on one machine. They have no port and no file, and go with
// their owner. Each call gives an empty Descriptor if it fails, or if the peer is another user's.
#pragma once

#include <string>
#include <string_view>

#include "engine/system/files.hpp"

namespace wf {

/// Letters and digits that no other process will hit on.
std::string unique_name();

Descriptor listen_locally(std::string_view name);
Descriptor connect_locally(std::string_view name);
/// Waits at most this long for a caller; for ever if it is negative.
Descriptor accept_locally(const Descriptor& listener, int milliseconds);

/// A packet is never empty, so that an empty result means that the peer has gone.
void send_packet(const Descriptor& to, std::string_view packet);
std::string receive_packet(const Descriptor& from);

}  // namespace wf
