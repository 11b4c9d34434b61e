#include "engine/simulator/program/arithmetic.hpp"

namespace wf::sim {

void apply(const Arithmetic& how, const Sources& sources, LaneMask lanes, Lanes& out) {
  if (!how.type.packed) {
    how.function(how, sources, lanes, out);
    return;
  }
  std::array<Lanes, 4> upper{};
  Sources upper_sources{};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (const int lane : EachLane(lanes)) {
      upper[i][lane] = (*sources[i])[lane] >> 16;
    }
    upper_sources[i] = &upper[i];
  }
  how.function(how, upper_sources, lanes, upper[0]);
  how.function(how, sources, lanes, out);
  for (const int lane : EachLane(lanes)) {
    out[lane] = (out[lane] & 0xffff) | (upper[0][lane] & 0xffff) << 16;
  }
}

std::uint64_t apply_once(const Arithmetic& how, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  std::array<Lanes, 3> in;  // only lane 0 is read
  in[0][0] = a;
  in[1][0] = b;
  in[2][0] = c;
  auto& [first, second, third] = in;
  apply(how, {&first, &second, &third, &third}, 1, first);
  return first[0];
}

}  // namespace wf::sim
