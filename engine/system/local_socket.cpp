#include "engine/system/local_socket.hpp"

#include <cerrno>
#include <random>

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace wf {
namespace {

/// A socket on which `use`, which is bind or connect, has succeeded with the name.
template <class Use>
Descriptor socket_at(std::string_view name, Use use) {
  sockaddr_un address{.sun_family = AF_UNIX};
  // The zero that is left in front makes it a name of Linux's abstract kind.
  fmt::format("warpfold-{}", name).copy(&address.sun_path[1], sizeof(address.sun_path) - 1);
  Descriptor result(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  if (!result || use(result.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) != 0) {
    return Descriptor();
  }
  return result;
}

Descriptor if_peer_is_ours(Descriptor socket) {
  ucred peer{};
  socklen_t size = sizeof(peer);
  const bool ours =
      getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
  return ours ? std::move(socket) : Descriptor();
}

}  // namespace

std::string unique_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

Descriptor listen_locally(std::string_view name) {
  Descriptor listener = socket_at(name, bind);
  return listen(listener.get(), SOMAXCONN) == 0 ? std::move(listener) : Descriptor();
}

Descriptor connect_locally(std::string_view name) {
  return if_peer_is_ours(socket_at(name, connect));
}

Descriptor accept_locally(const Descriptor& listener, int milliseconds) {
  pollfd wait{listener.get(), POLLIN, 0};
  if (poll(&wait, 1, milliseconds) <= 0) {
    return Descriptor();
  }
  return if_peer_is_ours(Descriptor(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)));
}

void send_packet(const Descriptor& to, std::string_view packet) {
  while (send(to.get(), packet.data(), packet.size(), MSG_NOSIGNAL) < 0 && errno == EINTR) {
  }
}

std::string receive_packet(const Descriptor& from) {
  std::string packet(4096, '\0');
  ssize_t got = 0;
  while ((got = recv(from.get(), packet.data(), packet.size(), 0)) < 0 && errno == EINTR) {
  }
  packet.resize(got < 0 ? 0 : got);
  return packet;
}

}  // namespace wf
