// A fold of each segment of an array, at about the same speed whatever their lengths.
//
// The work is a path: the elements of the first segment, its end, those of the second, and so on
// (a merge path). Every warp takes an equal stretch of it, a tile of elements at a time. Only the
// first and the last segment of a stretch can be shared with other warps.
#pragma once

#include <warpfold/detail/partials.cuh>

namespace warpfold::detail {

class MergePath {
 public:
  struct Point {
    int64_t segment;  // the first that has not ended
    int64_t element;  // the next to read
  };

  __device__ MergePath(const int64_t* offsets, int64_t segments, int64_t n, unsigned warps)
      : offsets_(offsets), segments_(segments), n_(n), base_(offset(0)), warps_(warps) {
    stretch_ = max(offset(segments) - base_, int64_t{0}) + segment_cost * segments;
    stretch_ = static_cast<int64_t>(divide_up(stretch_, warps));
  }

  /// Kept within the array, so that wrong offsets cannot lead outside it.
  __device__ int64_t offset(int64_t s) const { return min(max(offsets_[s], int64_t{0}), n_); }

  /// The warps in whose stretches a segment begins and ends.
  __device__ unsigned first_warp(int64_t s) const { return warp_at(distance(s, offset(s))); }
  __device__ unsigned last_warp(int64_t s) const { return warp_at(distance(s, offset(s + 1))); }

  /// Where a warp's stretch begins. Each half of the calling warp searches for one, 16 ways.
  __device__ Point start_of(unsigned warp) const {
    const int64_t wanted = warp * stretch_;
    int64_t low = 0;
    int64_t high = segments_;
    while (__any_sync(whole_warp, low < high)) {
      const int64_t step = (high - low + 15) >> 4;
      const int64_t s = low + (threadIdx.x % 16 + 1) * step - 1;
      const bool ended = low < high && s < high && distance(s, offset(s + 1)) < wanted;
      low += step * __popc(__ballot_sync(whole_warp, ended) >> (threadIdx.x & 16) & 0xffff);
      high = min(high, low + max(step - 1, int64_t{0}));
    }
    const int64_t element = low < segments_ ? base_ + wanted - segment_cost * low : 0;
    return {low, min(max(element, offset(low)), n_)};
  }

 private:
  __device__ int64_t distance(int64_t s, int64_t element) const {
    return element - base_ + segment_cost * s;
  }
  __device__ unsigned warp_at(uint64_t distance) const {
    return static_cast<unsigned>(min(distance / stretch_, uint64_t{warps_ - 1}));
  }

  const int64_t* offsets_;
  int64_t segments_;
  int64_t n_;
  int64_t base_;
  unsigned warps_;
  int64_t stretch_;
};

/// A warp's tile, in which each lane has a run of neighbouring elements.
template <class Op, unsigned Count>
class SegmentTile {
 public:
  using T = typename Op::Element;
  using Value = typename Op::Value;
  static constexpr unsigned run = segment_run(sizeof(T), sizeof(Value), Count);
  static constexpr unsigned size = 32 * run;
  static constexpr unsigned whole_run = ~0U >> (32 - run);
  using Elements = Batch<T, run, Count>;

  /// A bit for each element of this lane's run that lies from `begin` to `end` in the tile.
  static __device__ unsigned present(int begin, int end) {
    const auto below = [](int place) {
      const int k = place - static_cast<int>(threadIdx.x % 32 * run);
      return k <= 0 ? 0 : (k >= static_cast<int>(run) ? whole_run : (1U << k) - 1);
    };
    return below(end) & ~below(begin);
  }

  static __device__ Elements load(Inputs<T, Count> tile, unsigned present) {
    const auto own = tile + threadIdx.x % 32 * run;
    return present == whole_run ? Elements::template load<Path::brief>(own)
                                : Elements::load_some(own, present);
  }

  __device__ void clear() { last_[threadIdx.x % 32] = 0; }
  /// Notes that the element at `place` is the last of a segment.
  __device__ void mark(unsigned place) { atomicOr(&last_[place / run], 1U << place % run); }
  /// After scan(), the Value of the segment that was marked there.
  __device__ Value& value_at(unsigned place) { return ended_[place % run * 33 + place / run]; }

  /// A segmented scan. `open` is the Value so far of the segment that runs into the tile, in lane
  /// 0, and `index` is that of the tile's first element within it. Returns the same for the next
  /// tile.
  __device__ Value scan(const Elements& x, unsigned present, Value open, int64_t index) {
    const unsigned lane = threadIdx.x % 32;
    const unsigned last = last_[lane];
    clear();
    const unsigned lanes_with_ends = __ballot_sync(whole_warp, last != 0);
    const unsigned earlier = lanes_with_ends & ((1U << lane) - 1);
    const int previous = 31 - __clz(static_cast<int>(earlier | 1));
    const unsigned start = shuffle(lane * run + 32 - __clz(static_cast<int>(last)), previous);
    index = earlier != 0 ? lane * run - start : index + lane * run;

    Value value = open;
#pragma unroll
    for (unsigned k = 0; k < run; ++k, ++index) {
      if (present >> k & 1) {
        value = combine(Op{}, value, x.template value<Op>(k, index));
      }
      if (last >> k & 1) {
        ended_[k * 33 + lane] = value;
        value = Op::identity();
        index = -1;
      }
    }

    // What is left in a lane belongs to the first segment that ends in a later one.
    const unsigned reach = last != 0 ? 0 : lane - previous;
#pragma unroll(sizeof(Value) > 8 ? 1 : 5)
    for (unsigned distance = 1; distance < 32; distance *= 2) {
      const Value other = shuffle(value, lane - distance);
      value = distance <= reach ? combine(Op{}, other, value) : value;
    }
    value = shuffle(value, lane - 1);
    if (lane > 0 && last != 0) {
      Value& first = ended_[(__ffs(static_cast<int>(last)) - 1) * 33 + lane];
      first = combine(Op{}, value, first);
    }
    return lane == 0 ? value : Op::identity();
  }

 private:
  Shared<Value, run * 33> ended_;
  unsigned last_[32];
};

/// One warp's way along its stretch.
template <class Op, unsigned Count>
struct SegmentWalk {
  using Tile = SegmentTile<Op, Count>;
  using Value = typename Op::Value;

  /// Calls finish(s, value, length) for each segment that ends in the stretch. Every lane gets the
  /// Value of the elements after the last of them.
  template <class Finish>
  __device__ Value walk(Inputs<typename Op::Element, Count> in, int64_t first, int64_t last,
                        Finish finish) {
    constexpr unsigned alignment =
        Tile::size < 128 / sizeof(*in.data[0]) ? Tile::size : 128 / sizeof(*in.data[0]);
    int skipped = reinterpret_cast<uintptr_t>(in.data[0] + first) / sizeof(*in.data[0]) % alignment;
    int64_t at = first - skipped;
    const auto length_at = [&](int64_t place) {
      return static_cast<int>(max(min(last - place, int64_t{Tile::size}), int64_t{0}));
    };
    unsigned present = Tile::present(skipped, length_at(at));
    auto next = Tile::load(in + at, present);
    int64_t end = segment < stop ? offsets[segment + 1] : INT64_MAX;
    int64_t begin = end > first ? offsets[segment] : first;  // of the next element's segment
    Value open = Op::identity();
    bool spread = false;  // whether `open` is in all lanes, or in the first alone
    tile.clear();
    __syncwarp();
#pragma unroll 1
    do {
      const auto x = next;
      const int length = length_at(at);
      const unsigned coming = Tile::present(0, length_at(at + Tile::size));
      next = Tile::load(in + (at + Tile::size), coming);
      if (end > at + length && length - skipped == Tile::size) {
        const size_t index = at - begin + lane() * Tile::run;
        open = combine(Op{}, open, fold_batch(Op{}, x, [&](unsigned k) { return index + k; }));
        spread = true;
      } else {
        if (spread) {
          open = fold_warp(Op{}, open);
          open = lane() == 0 ? open : Op::identity();
          spread = false;
        }
        const int64_t count = mark_ends(at, skipped, length, end);
        __syncwarp();
        open = tile.scan(x, present, open, at - begin);
        __syncwarp();
        gather(count, at, skipped, finish);
        segment += count;
        begin = offsets[segment];
      }
      present = coming;
      skipped = 0;
      at += Tile::size;
    } while (at < last);
    return fold_warp(Op{}, open);
  }

  /// Returns how many segments end in the tile, and sets `next_end` to the end of the one after.
  __device__ int64_t mark_ends(int64_t at, int skipped, int length, int64_t& next_end) {
    constexpr int loads = 4;
#pragma unroll 1
    for (int64_t s = segment;; s += 32 * loads) {
      int64_t ends[loads];
#pragma unroll
      for (int k = 0; k < loads; ++k) {
        const int64_t own = s + 32 * k + lane();
        ends[k] = own < stop ? offsets[own + 1] : INT64_MAX;
      }
      // Offsets that are fetched much earlier cost more than they save.
      if (const int64_t coming = s + 64 + loads * lane(); coming < stop) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(offsets + coming));
      }
#pragma unroll
      for (int k = 0; k < loads; ++k) {
        const bool inside = ends[k] <= at + length;
        if (inside && ends[k] > at + skipped) {
          tile.mark(static_cast<unsigned>(ends[k] - at) - 1);
        }
        if (const unsigned ended = __popc(__ballot_sync(whole_warp, inside)); ended < 32) {
          next_end = shuffle(ends[k], ended);
          return s + 32 * k + ended - segment;
        }
      }
    }
  }

  /// A lane for each segment, so that the stores are coalesced.
  template <class Finish>
  __device__ void gather(int64_t count, int64_t at, int skipped, Finish finish) {
#pragma unroll 1
    for (int64_t s = segment + lane(); s < segment + count; s += 32) {
      const int64_t begin = offsets[s];
      const int64_t end = offsets[s + 1];
      const unsigned place = (static_cast<unsigned>(end - at) - 1) % Tile::size;
      finish(s, end > begin && end > at + skipped ? tile.value_at(place) : Op::identity(),
             end - begin);
    }
  }

  static __device__ unsigned lane() { return threadIdx.x % 32; }

  Tile& tile;
  const int64_t* offsets;
  int64_t segment;  // the next to end
  int64_t stop;     // the first that ends in a later stretch
};

/// `second` is nothing, or the pointer to a second input.
template <class Op, class... Second>
__global__ void __launch_bounds__(min_block, sizeof(typename Op::Value) <= 16 ? 4 : 1)
    segments_kernel(const typename Op::Element* in, size_t n, ResultOf<Op>* out, Word* workspace,
                    const int64_t* offsets, size_t segments, Second... second) {
  using Walk = SegmentWalk<Op, 1 + sizeof...(Second)>;
  using Value = typename Op::Value;
  __shared__ typename Walk::Tile tiles[min_block / 32];
  const unsigned lane = threadIdx.x % 32;
  const unsigned warp = (blockIdx.x * min_block + threadIdx.x) / 32;
  const unsigned warps = gridDim.x * (min_block / 32);

  const MergePath path(offsets, segments, n, warps);
  const MergePath::Point found = path.start_of(warp + lane / 16);
  const MergePath::Point from = shuffle(found, 0);
  const MergePath::Point to = shuffle(found, 16);
  if (from.segment == segments) {
    return;
  }

  // Each warp has two slots: for a segment that others began, and for one that others will end.
  const Partials<Op> partials(workspace, warps);
  const bool ends_shared = from.segment < to.segment && path.first_warp(from.segment) < warp;
  const bool leaves_open = to.segment < segments && path.first_warp(to.segment) <= warp;
  const int64_t shared = ends_shared ? from.segment : -1;
  const Value open = Walk{tiles[threadIdx.x / 32], offsets, from.segment, to.segment}.walk(
      inputs_of(in, second...), from.element, to.element,
      [&](int64_t s, Value value, size_t length) {
        if (s == shared) {
          partials.store(2 * warp, value);
        } else {
          out[s] = Finalizer<Op>::finalize(value, length);
        }
      });
  if (leaves_open && lane == 0) {
    partials.store(2 * warp + 1, open);
  }
  __syncwarp();

  // Lane 0 arrives at the one, and lane 1 at the other.
  const int64_t own = lane == 0 ? from.segment : to.segment;
  const bool arrives = lane == 0 ? ends_shared : lane == 1 && leaves_open;
  const unsigned own_first = arrives ? path.first_warp(own) : 0;
  const unsigned own_last = arrives ? path.last_warp(own) : 0;
  unsigned complete =
      __ballot_sync(whole_warp, arrives && partials.arrive(own_last, own_last - own_first + 1));
  __syncwarp();
#pragma unroll 1
  for (; complete != 0; complete &= complete - 1) {
    const unsigned owner = __ffs(static_cast<int>(complete)) - 1;
    const unsigned last = shuffle(own_last, owner);
    const Value value =
        fold_warp(Op{}, partials.take(shuffle(own_first, owner) + lane, last + 1, 32,
                                      [&](unsigned w) { return 2 * w + (w != last); }));
    if (lane == owner) {
      out[own] = Finalizer<Op>::finalize(value, offsets[own + 1] - offsets[own]);
    }
  }
}

}  // namespace warpfold::detail
