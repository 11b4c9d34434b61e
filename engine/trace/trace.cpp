#include "engine/trace/trace.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/core.h>

#include "engine/core/fp8.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr auto fields = std::to_array<CountField>({
    {"instructions", "Instructions", &Counts::instructions},
    {"active_lanes", "Active lanes", &Counts::active_lanes},
    {"branches", "Branches", &Counts::branches},
    {"divergent_branches", "Divergent branches", &Counts::divergent_branches},
    {"shared_load_requests", "Shared load requests", &Counts::shared_load_requests},
    {"shared_load_wavefronts", "Shared load wavefronts", &Counts::shared_load_wavefronts},
    {"shared_store_requests", "Shared store requests", &Counts::shared_store_requests},
    {"shared_store_wavefronts", "Shared store wavefronts", &Counts::shared_store_wavefronts},
    {"bank_conflicts", "Bank conflicts", &Counts::bank_conflicts},
    {"shared_atomics", "Shared atomics", &Counts::shared_atomics},
    {"global_load_requests", "Global load requests", &Counts::global_load_requests},
    {"global_load_sectors", "Global load sectors", &Counts::global_load_sectors},
    {"global_load_bytes", "Global bytes loaded", &Counts::global_load_bytes},
    {"global_store_requests", "Global store requests", &Counts::global_store_requests},
    {"global_store_sectors", "Global store sectors", &Counts::global_store_sectors},
    {"global_atomics", "Global atomics", &Counts::global_atomics},
    {"shuffles", "Shuffles", &Counts::shuffles},
    {"barriers", "Barriers", &Counts::barriers},
});
static_assert(fields.size() * sizeof(std::uint64_t) == sizeof(Counts));

float half_value(std::uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10) & 31);
  const auto fraction = static_cast<float>(bits & 1023);
  float size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    size = fraction == 0 ? std::numeric_limits<float>::infinity()
                         : std::numeric_limits<float>::quiet_NaN();
  }
  return (bits & 0x8000) != 0 ? -size : size;
}

std::uint64_t read_bits(std::span<const std::uint8_t> cell, std::size_t offset, std::size_t bytes) {
  std::uint64_t bits = 0;
  if (bytes <= sizeof bits && offset + bytes <= cell.size()) {
    std::memcpy(&bits, cell.data() + offset, bytes);
  }
  return bits;
}

std::string number_text(NumberKind kind, int bytes, std::uint64_t bits) {
  const int unused = 64 - 8 * std::clamp(bytes, 1, 8);
  const auto low = static_cast<std::uint32_t>(bits);
  switch (kind) {
    case NumberKind::unsigned_integer:
      return fmt::format("{}", bits << unused >> unused);
    case NumberKind::signed_integer:
      return fmt::format("{}", static_cast<std::int64_t>(bits << unused) >> unused);
    case NumberKind::brain_float:
      return fmt::format("{}", std::bit_cast<float>(low << 16));
    case NumberKind::e4m3_float:
      return fmt::format("{}", E4m3::value_of(low & 0xffU));
    case NumberKind::e5m2_float:
      return fmt::format("{}", E5m2::value_of(low & 0xffU));
    case NumberKind::ieee_float:
      break;
  }
  if (bytes == 8) {
    return fmt::format("{}", std::bit_cast<double>(bits));
  }
  return fmt::format("{}", bytes == 2 ? half_value(bits) : std::bit_cast<float>(low));
}

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  for (const CountField& field : fields) {
    this->*field.member += other.*field.member;
  }
  return *this;
}

std::span<const CountField> count_fields() {
  return fields;
}

double mean_active_lanes(const Counts& counts) {
  return counts.instructions == 0
             ? 0
             : static_cast<double>(counts.active_lanes) / static_cast<double>(counts.instructions);
}

std::string cell_text(const CellFormat& format, std::span<const std::uint8_t> cell) {
  std::string value =
      number_text(format.kind, format.value_bytes, read_bits(cell, 0, format.value_bytes));
  if (format.index_offset == 0) {
    return value;
  }
  // The identity of argmin and argmax has an index beyond any input.
  const std::uint64_t index = read_bits(cell, format.index_offset, 8);
  return index >= (std::uint64_t{1} << 62) ? "none" : fmt::format("{} @{}", value, index);
}

int bank_of(const TraceBuffer& buffer, std::uint64_t offset) {
  return static_cast<int>((buffer.skew + offset) / bank_bytes % shared_banks);
}

std::uint64_t sector_of(const TraceBuffer& buffer, std::uint64_t offset) {
  return (buffer.skew + offset) / sector_bytes;
}

std::vector<std::uint32_t> source_elements(const Recording& recording,
                                           std::span<const SourceId> ids) {
  const std::size_t first_join = std::size_t{1} + recording.inputs;
  std::vector<bool> reached(first_join + recording.joins.size());
  for (const SourceId id : ids) {
    reached.at(id) = true;
  }
  for (std::size_t join = recording.joins.size(); join-- > 0;) {
    if (reached[first_join + join]) {
      reached.at(recording.joins[join][0]) = true;
      reached.at(recording.joins[join][1]) = true;
    }
  }
  std::vector<std::uint32_t> elements;
  for (std::uint32_t element = 0; element < recording.inputs; ++element) {
    if (reached[element + 1]) {
      elements.push_back(element);
    }
  }
  return elements;
}

std::string describe_elements(const Trace& trace) {
  if (!trace.shape.empty()) {
    return fmt::format("{} {} along axis {}", trace.shape, trace.type, trace.axis);
  }
  return fmt::format("{} {}{}", trace.n, trace.type,
                     trace.segments.empty() ? "" : " in " + counted(trace.outputs, "segment"));
}

Counts total_counts(const Trace& trace) {
  Counts total;
  for (const LaunchTrace& launch : trace.launches) {
    total += launch.counts;
  }
  return total;
}

std::string fault_summary(const Trace& trace) {
  if (!trace.faults.empty()) {
    return fmt::format("{} fault{} found.", trace.faults.size(),
                       trace.faults.size() == 1 ? "" : "s");
  }
  if (!trace.unsupported.empty()) {
    return "Not checked for faults: the simulator cannot run this kernel.";
  }
  return "No fault found on this input and this schedule of warps.";
}

}  // namespace wf
