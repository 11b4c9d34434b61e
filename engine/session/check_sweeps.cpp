#include <functional>

#include "engine/session/plan.hpp"
#include "engine/text/units.hpp"

namespace wf {

std::vector<Sweep> check_sweeps(bool quick) {
  Sweep all{.ops = every<Op>(), .types = every<Type>(), .accumulates = every<Accumulate>()};
  set_option(all, "kernel", "all");

  // Around a vector of each type, a warp, a block, a tile of two, four and eight loads and of four
  // vectors; then a second pass of very few values, a third pass, and more tiles than a GPU has
  // room for blocks.
  Sweep lengths = all;
  lengths.sizes =
      parse_counts(quick ? "0,1,33,257,4097,300007"
                         : "0..5:+1,7..9:+1,15..17:+1,31..33:+1,63..65:+1,255..257:+1,"
                           "511..513:+1,1023..1025:+1,2047,2049,4095..4097:+1,8192,8193,"
                           "16383,16385,65537,300007,2^25+33");

  // The types that the libraries lack run the same code, so fewer lengths are enough for them.
  const auto in_libraries = [](Type type) { return info_of(type).in_libraries; };
  Sweep other_types = all;
  std::erase_if(other_types.types, in_libraries);
  other_types.sizes = parse_counts(quick ? "4097" : "0,33,4097,300007");
  std::erase_if(all.types, std::not_fn(in_libraries));
  lengths.types = all.types;

  Sweep offsets = all;
  offsets.offsets = quick ? std::vector<uint64_t>{1} : std::vector<uint64_t>{1, 3, 15};
  offsets.sizes = parse_counts(quick ? "1001" : "2,30,1001,70001");

  // A block size or a memory kind concerns each operation alike, so a few stand for them all.
  Sweep few = all;
  few.ops = {Op::sum, Op::argmin, Op::histogram, Op::sort};
  few.types = {Type::u8, Type::i32};
  few.accumulates = {Accumulate::native};
  few.sizes = parse_counts(quick ? "3001" : "0,95,3001,300007");

  Sweep blocks = few;
  blocks.blocks = quick ? std::vector<uint64_t>{32, 1024} : parse_counts("2..1024");
  blocks.chunks = {32};

  Sweep memories = few;
  memories.memories = every<Memory>();
  memories.offsets = {1};

  // An exact sum answers for every bit on any input, so it also gets the hard ones.
  Sweep hard = all;
  hard.kernels = {"exact"};
  hard.patterns = {Pattern::wide_range, Pattern::cancelling};
  hard.sizes = parse_counts(quick ? "300007" : "3,1001,300007,2^25+33");

  if (quick) {
    return {lengths, other_types, offsets, blocks, memories, hard};
  }
  Sweep huge = all;
  huge.ops = {Op::sum, Op::argmax, Op::histogram};
  huge.types = {Type::u8};
  huge.accumulates = {Accumulate::native};
  huge.sizes = parse_counts("2^32+7");
  return {lengths, other_types, offsets, blocks, memories, hard, huge};
}

}  // namespace wf
