#include "engine/core/sweep.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/core/value.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"

namespace wf {
namespace {

void require_room(size_t points) {
  if (points > max_points_per_sweep) {
    throw InputError(
        fmt::format("the sweep has more than the {} points allowed; choose fewer kernels or sizes",
                    max_points_per_sweep));
  }
}

/// Replaces each case by one for every value of the setting.
template <class T, class Owner>
void vary(std::vector<Case>& cases, T Owner::* setting, const std::vector<T>& values) {
  require_room(cases.size() * values.size());
  std::vector<Case> varied;
  for (Case& point : cases) {
    for (const T& value : values) {
      point.*setting = value;
      varied.push_back(point);
    }
  }
  cases = std::move(varied);
}

std::vector<Memory> memories_for(const KernelInfo& kernel, std::vector<Memory> memories) {
  if (kernel.provider == Provider::streamed) {
    return {Memory::pageable};
  }
  std::erase(memories, Memory::host);
  // A GPU kernel that is offered nothing else keeps `host`, and is skipped with the reason.
  return kernel.on_gpu() && !memories.empty() ? memories : std::vector{Memory::host};
}

std::vector<uint64_t> sizes_for(const Sweep& sweep, Type type) {
  if (sweep.patterns != std::vector{Pattern::values}) {
    return sweep.sizes.empty() ? default_sizes() : sweep.sizes;
  }
  const size_t count = parse_values(sweep.source, type).size();
  return sweep.sizes.empty() || count == 0 ? std::vector<uint64_t>{count} : sweep.sizes;
}

std::vector<Case> expand_kernel(const Sweep& sweep, const KernelInfo& kernel, Op op, Type type) {
  std::vector<Case> cases = {{{.op = op, .type = type, .source = sweep.source}, {}}};
  cases[0].kernel = kernel.id;
  vary(cases, &Case::memory, memories_for(kernel, sweep.memories));
  vary(cases, &Case::pattern, sweep.patterns);
  vary(cases, &Case::seed, sweep.seeds);
  vary(cases, &Case::offset, sweep.offsets);
  vary(cases, &Case::cache, sweep.caches);
  if (op == Op::sum) {
    vary(cases, &Case::accumulate, sweep.accumulates);
  }
  if (kernel.provider == Provider::lesson) {
    vary(cases, &Case::block, sweep.blocks);
  }
  if (kernel.config.chunked) {
    vary(cases, &Case::chunk_bytes, sweep.chunks);
  }
  vary(cases, &Case::n, sizes_for(sweep, type));
  return cases;
}

std::vector<KernelInfo> kernels_for(const Sweep& sweep, Op op, std::string_view user) {
  std::vector<KernelInfo> kernels;
  for (const std::string& id :
       sweep.kernels.empty() && user.empty() ? default_kernels(op) : sweep.kernels) {
    kernels.push_back(kernel_named(id));
  }
  // Last in its heat, so that what it may do to an input cannot be laid at a baseline's door.
  if (!user.empty()) {
    kernels.push_back(kernel_or_user(user));
  }
  return kernels;
}

std::vector<Case> expand_one(const Sweep& sweep, Unsupported unsupported, std::string_view user) {
  std::vector<Case> cases;
  for (const Op op : sweep.ops) {
    for (const Type type : sweep.types.empty() ? std::vector{default_type(op)} : sweep.types) {
      for (const KernelInfo& kernel : kernels_for(sweep, op, user)) {
        std::vector<Case> more = expand_kernel(sweep, kernel, op, type);
        std::erase_if(more, [&](const Case& point) {
          return unsupported == Unsupported::leave_out && !why_unsupported(kernel, point).empty();
        });
        require_room(cases.size() + more.size());
        cases.insert(cases.end(), more.begin(), more.end());
      }
    }
  }
  return cases;
}

}  // namespace

std::vector<uint64_t> default_sizes() {
  std::vector<uint64_t> sizes;
  for (int power = 10; power <= 28; ++power) {
    sizes.push_back(uint64_t{1} << power);
  }
  return sizes;
}

std::vector<std::string> default_kernels(Op op) {
  if (op == Op::histogram) {
    return {"cpu-sequential", "histogram-global", "histogram-shared", "histogram-lanes", "cub",
            "tuned"};
  }
  if (op == Op::sort) {
    return {"cpu-parallel", "thrust"};
  }
  return {"cpu-sequential", "divergent-shared", "sequential-shared", "shuffle", "thrust", "cub",
          "tuned"};
}

Type default_type(Op op) {
  if (op == Op::histogram) {
    return Type::u8;
  }
  return op == Op::sort ? Type::i32 : Type::f32;
}

std::vector<Case> expand(std::span<const Sweep> sweeps, Unsupported unsupported,
                         std::string_view user) {
  // Inputs are ordered by size, and within a size as they first appear.
  std::map<InputSpec, size_t> places;
  std::map<std::pair<uint64_t, size_t>, std::vector<Case>> groups;
  std::set<Case> seen;
  for (const Sweep& sweep : sweeps) {
    for (Case& point : expand_one(sweep, unsupported, user)) {
      if (seen.insert(point).second) {
        const size_t place = places.try_emplace(point.input(), places.size()).first->second;
        groups[{point.n, place}].push_back(std::move(point));
      }
    }
    require_room(seen.size());
  }
  std::vector<Case> cases;
  for (auto& [key, group] : groups) {
    std::ranges::move(group, std::back_inserter(cases));
  }
  return cases;
}

}  // namespace wf
