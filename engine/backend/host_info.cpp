#include "engine/backend/host_info.hpp"

#include <fstream>

#include <omp.h>

#include "engine/text/text.hpp"

namespace wf {

std::string system_field(const std::string& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) {
      return std::string(trim(std::string_view(line).substr(key.size())));
    }
  }
  return {};
}

std::string cpu_name() {
  const std::string field = system_field("/proc/cpuinfo", "model name");
  return field.starts_with(':') ? std::string(trim(field.substr(1))) : "an unnamed CPU";
}

uint64_t cpu_threads() {
  return omp_get_max_threads();
}

}  // namespace wf
