#include <algorithm>
#include <vector>

#include "engine/reference/reference.hpp"

namespace wf {

Expected produce(const InputSpec& input, const Generator& generator, std::span<std::byte> staging,
                 const Deliver& deliver) {
  // A piece is still in the cache when the reference reads it. Each lane has a reference and every
  // so-manyth piece, whatever the number of threads, so a product rounds the same on any machine.
  constexpr uint64_t piece = 1 << 14;
  constexpr uint64_t most_lanes = 64;
  const uint64_t size = size_of(input.type);
  const uint64_t lanes = std::clamp<uint64_t>(input.n / (4 * piece), 1, most_lanes);
  std::vector<std::unique_ptr<Reference>> references(lanes);
  std::ranges::generate(references, [&] { return make_reference(input); });

  for (uint64_t first = 0; first < input.n; first += staging.size() / size) {
    const uint64_t count = std::min(staging.size() / size, input.n - first);
#pragma omp parallel for schedule(dynamic) if (lanes > 1)
    for (uint64_t lane = 0; lane < lanes; ++lane) {
      for (uint64_t start = lane * piece; start < count; start += lanes * piece) {
        const uint64_t length = std::min(piece, count - start);
        std::byte* elements = staging.data() + start * size;
        generator(first + start, length, elements);
        references[lane]->add(first + start, length, elements);
      }
    }
    deliver(first * size, staging.first(count * size));
  }
  for (uint64_t lane = 1; lane < lanes; ++lane) {
    references[0]->merge(*references[lane]);
  }
  return references[0]->finish();
}

}  // namespace wf
