#include "engine/gpu/nvml.hpp"

#include <array>

#include "engine/gpu/cuda.hpp"
#include "engine/system/shared_library.hpp"

namespace wf {
namespace {

// A toolkit may lack nvml.h, so its functions are declared here. Each returns 0 for success.
struct Nvml {
  SharedLibrary library{{"libnvidia-ml.so.1"}};
  int (*init)() = library.find<int()>("nvmlInit_v2");
  int (*driver_version)(char*, unsigned) =
      library.find<int(char*, unsigned)>("nvmlSystemGetDriverVersion");
  int (*device_at)(const char*, void**) =
      library.find<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2");
  using Reasons = int(void*, unsigned long long*);
  Reasons* event_reasons = library.find<Reasons>("nvmlDeviceGetCurrentClocksEventReasons");
  // Drivers before 535 have only the name that is now deprecated.
  Reasons* throttle_reasons =
      event_reasons != nullptr ? event_reasons
                               : library.find<Reasons>("nvmlDeviceGetCurrentClocksThrottleReasons");
  int (*clock)(void*, int,
               unsigned*) = library.find<int(void*, int, unsigned*)>("nvmlDeviceGetClockInfo");
  bool ready = init != nullptr && driver_version != nullptr && device_at != nullptr &&
               throttle_reasons != nullptr && clock != nullptr && init() == 0;
};

const Nvml& nvml() {
  static const Nvml functions;
  return functions;
}

}  // namespace

std::string nvml_driver_version() {
  std::array<char, 96> text{};
  return nvml().ready && nvml().driver_version(text.data(), text.size()) == 0 ? text.data() : "";
}

ClockSensor::ClockSensor(int device) {
  std::array<char, 32> bus{};
  check(cudaDeviceGetPCIBusId(bus.data(), bus.size(), device), "asking for the GPU's address");
  if (!nvml().ready || nvml().device_at(bus.data(), &handle_) != 0) {
    handle_ = nullptr;
  }
}

bool ClockSensor::throttled() const {
  // The power cap, a hardware slowdown, heat as software or hardware sees it, and the power brake.
  constexpr unsigned long long held_down = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;
  unsigned long long reasons = 0;
  return handle_ != nullptr && nvml().throttle_reasons(handle_, &reasons) == 0 &&
         (reasons & held_down) != 0;
}

std::optional<GpuClocks> ClockSensor::clocks() const {
  constexpr int sm_clock = 1;
  constexpr int memory_clock = 2;
  unsigned sm = 0;
  unsigned memory = 0;
  if (handle_ == nullptr || nvml().clock(handle_, sm_clock, &sm) != 0) {
    return std::nullopt;
  }
  nvml().clock(handle_, memory_clock, &memory);  // an integrated GPU has none, which leaves 0
  return GpuClocks{sm, memory};
}

}  // namespace wf
