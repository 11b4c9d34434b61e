#include <cstdlib>
#include <thread>

#include <unistd.h>

#include "engine/client/engine_client.hpp"
#include "engine/system/local_socket.hpp"
#include "engine/system/stopwatch.hpp"

namespace wf {

void replace_earlier_engine() {
  const char* name = std::getenv(client_id_variable);
  if (name == nullptr) {
    return;
  }
  Descriptor client_id = listen_locally(name);
  // The limit is for an engine that is stuck in the driver, which is no reason not to measure.
  for (const Stopwatch watch; !client_id && watch.seconds() < 8 && connect_locally(name);) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    client_id = listen_locally(name);
  }
  if (client_id) {
    std::thread([listener = std::move(client_id)] {
      while (!accept_locally(listener, -1)) {
      }
      _exit(0);
    }).detach();
  }
}

}  // namespace wf
