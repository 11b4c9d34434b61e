#include "engine/client/seat.hpp"

#include <cstdlib>
#include <thread>

#include <unistd.h>

#include "engine/client/local_socket.hpp"
#include "engine/model/stopwatch.hpp"

namespace wf {

void take_seat() {
  const char* name = std::getenv(seat_variable);
  if (name == nullptr) {
    return;
  }
  Descriptor seat = listen_locally(name);
  // The limit is for an engine that is stuck in the driver, which is no reason not to measure.
  for (const Stopwatch watch; !seat && watch.seconds() < 8 && connect_locally(name);) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    seat = listen_locally(name);
  }
  if (seat) {
    std::thread([listener = std::move(seat)] {
      while (!accept_locally(listener, -1)) {
      }
      _exit(0);
    }).detach();
  }
}

}  // namespace wf
