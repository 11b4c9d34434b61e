#include <algorithm>
#include <vector>

#include "engine/reference/answers.hpp"
#include "engine/reference/reference.hpp"

namespace wf {
namespace {

Expected produce_at_once(const InputSpec& input, const Generator& generator,
                         const Deliver& deliver) {
  constexpr uint64_t piece = 1 << 14;
  const uint64_t size = size_of(input.type);
  const uint64_t count = input.bytes() / size;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): unlike a vector, it is first touched on all cores
  const auto elements = std::make_unique_for_overwrite<std::byte[]>(input.bytes());
#pragma omp parallel for schedule(dynamic, 16) if (count > 16 * piece)
  for (uint64_t first = 0; first < count; first += piece) {
    generator(first, std::min(piece, count - first), elements.get() + first * size);
  }
  if (count > 0) {
    deliver(0, {elements.get(), input.bytes()});
  }
  return input.user_operator ? Expected() : expected_of_elements(input, elements.get());
}

}  // namespace

Expected produce(const InputSpec& input, const Generator& generator, std::span<std::byte> staging,
                 const Deliver& deliver) {
  if (has_answers(input)) {
    return produce_at_once(input, generator, deliver);
  }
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
