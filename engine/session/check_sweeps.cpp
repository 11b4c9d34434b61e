#include <algorithm>
#include <array>

#include "engine/session/plan.hpp"
#include "engine/text/units.hpp"

namespace wf {

namespace {

/// Each kernel is compiled for each operation and type, so the statistics, the newer types and the
/// shapes get their many lengths in pairs that meet every operation and every type.
std::vector<Sweep> paired_sweeps(bool quick) {
  std::vector<Op> ops = built_in_ops();
  std::erase_if(ops, [](Op op) { return !is_fold(op); });
  const std::vector<Type> types = every<Type>();
  std::vector<Sweep> sweeps;
  const auto add = [&](Sweep sweep, std::initializer_list<std::array<const char*, 2>> options) {
    for (const auto& [name, text] : options) {
      set_option(sweep, name, text);
    }
    sweeps.push_back(std::move(sweep));
  };
  for (size_t k = 0; k < ops.size(); ++k) {
    Sweep pair{.ops = {ops[k]}, .types = {types[k % types.size()]}, .offsets = {k % 2}};
    set_option(pair, "kernel", "all");
    add(pair, {{"sizes", quick ? "0,33,300007" : "0,1,33,257,4097,300007,2^22+33"}});
    add(pair, {{"shape", quick ? "5x0,1001x3,70x257,3x70001"
                               : "5x0,0x5,7x1,70000x3,1001x32,333x100,70x257,9x4097,3x70001"},
               {"axis", "0,1"}});
    add(pair, {{"shape", quick ? "3x100x7" : "2x3x4,3x100x7,70x33x65"}, {"axis", "1"}});
    add(pair, {{"sizes", quick ? "70001" : "0,95,70001,2^22+33"},
               {"segments", "uniform:1,pareto:32,uniform:9000"}});
  }
  if (!quick) {
    Sweep all{.ops = ops, .types = types, .sizes = {4097}};
    set_option(all, "kernel", "all");
    add(all, {});
    add(all, {{"width", "33"}, {"axis", "0,1"}});
    add(all, {{"segments", "pareto:32"}});
  }
  return sweeps;
}

}  // namespace

std::vector<Sweep> check_sweeps(bool quick) {
  Sweep all{.ops = built_in_ops(), .types = every<Type>(), .accumulates = every<Accumulate>()};
  std::erase_if(all.ops, [](Op op) { return !info_of(op).basic; });
  std::erase_if(all.types, [](Type type) { return !info_of(type).basic; });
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

  std::vector<Sweep> sweeps = {lengths, offsets, blocks, memories, hard};
  std::ranges::move(paired_sweeps(quick), std::back_inserter(sweeps));
  if (quick) {
    return sweeps;
  }

  Sweep huge = all;
  huge.ops = {Op::sum, Op::argmax, Op::histogram};
  huge.types = {Type::u8};
  huge.accumulates = {Accumulate::native};
  huge.sizes = parse_counts("2^32+7");
  sweeps.push_back(huge);
  return sweeps;
}

}  // namespace wf
