#include "engine/simulator/own_kernel.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <cxxabi.h>
#include <fmt/core.h>

#include "engine/model/accumulator.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/text.hpp"
#include "engine/simulator/simulator.hpp"

namespace wf::sim {
namespace {

constexpr uint64_t max_items_per_thread = 4096;

std::string signature_of(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return demangled ? demangled.get() : symbol;
}

/// Without its parameters and result.
std::string cpp_name(const std::string& symbol) {
  const std::string signature = signature_of(symbol);
  const size_t start = signature.starts_with("void ") ? 5 : 0;
  return signature.substr(start, std::min(signature.rfind('('), signature.size()) - start);
}

/// What a parameter points at, if its mangled name tells and it is one of the element types.
std::optional<Type> pointee_type(const std::string& symbol, size_t parameter) {
  constexpr auto names =
      std::to_array<std::pair<std::string_view, Type>>({{"unsigned char", Type::u8},
                                                        {"int", Type::i32},
                                                        {"unsigned int", Type::i32},
                                                        {"long", Type::i64},
                                                        {"long long", Type::i64},
                                                        {"unsigned long", Type::i64},
                                                        {"unsigned long long", Type::i64},
                                                        {"__half", Type::f16},
                                                        {"f16", Type::f16},
                                                        {"__nv_bfloat16", Type::bf16},
                                                        {"bf16", Type::bf16},
                                                        {"float", Type::f32},
                                                        {"double", Type::f64}});
  const std::string signature = signature_of(symbol);
  const size_t open = signature.rfind('(');
  const auto parameters = split(
      std::string_view(signature).substr(open == std::string::npos ? signature.size() : open + 1),
      ',');
  if (parameter >= parameters.size()) {
    return std::nullopt;
  }
  const std::string_view type = parameters[parameter];
  const std::string_view bare =
      type.substr(0, std::min({type.find(" const"), type.find(" volatile"), type.find('*')}));
  const auto* found = std::ranges::find(names, bare, &std::pair<std::string_view, Type>::first);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

void check_types(const std::string& symbol, const Case& point) {
  if (const auto in = pointee_type(symbol, 0); in && in != point.type) {
    throw InputError(
        fmt::format("{} reads {}, not {}", cpp_name(symbol), id_of(*in), id_of(point.type)));
  }
  const auto out = pointee_type(symbol, 1);
  if (out &&
      (size_of(*out) != accumulator_bytes(point) || is_float(*out) != is_float(point.type))) {
    throw InputError(fmt::format(
        "{} writes {}, but this {} of {} accumulates in {} bytes; see --op and --accumulate",
        cpp_name(symbol), id_of(*out), id_of(point.op), id_of(point.type),
        accumulator_bytes(point)));
  }
}

std::string chosen_symbol(const OwnKernel& kernel, const CompiledCode& compiled) {
  const std::vector<std::string> symbols =
      compiled.symbols.empty() ? Simulator(compiled.code).entries() : compiled.symbols;
  if (symbols.empty()) {
    throw InputError(
        fmt::format("{} has no kernel, or only a template; name one with --entry, such as --entry "
                    "'reduce<float, 256>'",
                    quote(kernel.file_name)));
  }
  if (symbols.size() > 1) {
    throw InputError(fmt::format("{} has several kernels; choose one with --entry: {}",
                                 quote(kernel.file_name), join(symbols, ", ", cpp_name)));
  }
  return symbols.front();
}

uint64_t checked_tile(const OwnKernel& kernel, const Case& point) {
  if (point.block == 0 || point.block > 1024) {
    throw InputError(fmt::format("a block has 1 to 1024 threads, not {}", point.block));
  }
  if (kernel.items_per_thread == 0 || kernel.items_per_thread > max_items_per_thread) {
    throw InputError(fmt::format("a thread takes 1 to {} items, not {}", max_items_per_thread,
                                 kernel.items_per_thread));
  }
  if (point.op == Op::sort || (point.op == Op::histogram && kernel.output != Output::atomic)) {
    throw InputError(point.op == Op::sort ? "a kernel of your own cannot be a sort"
                                          : "a histogram needs --output atomic");
  }
  if (kernel.grid > max_traced_elements) {
    throw InputError(fmt::format("the simulator runs up to {} blocks, not {}", max_traced_elements,
                                 kernel.grid));
  }
  return point.block * kernel.items_per_thread;
}

void plan_passes(const OwnKernel& kernel, uint64_t tile, Job& job) {
  const Case& point = job.point;
  Pointer from{Buffer::input};
  for (uint64_t count = point.n;;) {
    uint64_t grid = std::max<uint64_t>((count + tile - 1) / tile, 1);
    if (kernel.grid != 0) {
      grid = from.buffer == Buffer::input ? kernel.grid : 1;
    }
    const bool last = grid == 1 || kernel.output == Output::atomic;
    if (!last && !accumulates_in_own_type(point)) {
      throw InputError(
          fmt::format("the partial results of this {} are not {}, so the kernel cannot be launched "
                      "on them again; use one block or --output atomic",
                      id_of(point.op), id_of(point.type)));
    }
    if (!last && kernel.grid == 0 && tile == 1) {
      throw InputError("blocks that take one element each never come to one result");
    }
    const Pointer to =
        last ? Pointer{Buffer::result} : Pointer{Buffer::scratch, job.plan.scratch_bytes};
    Launch& launch = job.plan.launches.emplace_back(Launch{job.symbols.begin()->first,
                                                           grid,
                                                           point.block,
                                                           point.block * accumulator_bytes(point),
                                                           false,
                                                           {from, to}});
    if (job.padded_tile == 0) {
      launch.arguments.emplace_back(count);
    }
    if (last) {
      return;
    }
    const uint64_t cells = job.padded_tile == 0 ? grid : (grid + tile - 1) / tile * tile;
    job.plan.scratch_bytes += cells * accumulator_bytes(point);
    from = to;
    count = grid;
  }
}

}  // namespace

Job plan_own_kernel(const OwnKernel& kernel, const Case& point, CompiledCode compiled) {
  const uint64_t tile = checked_tile(kernel, point);
  const std::string symbol = chosen_symbol(kernel, compiled);
  const std::vector<uint64_t> sizes = Simulator(compiled.code).parameter_bytes(symbol);
  if (sizes.size() < 2 || sizes.size() > 3 || sizes[0] != 8 || sizes[1] != 8 || sizes.back() > 8) {
    throw InputError(
        fmt::format("the parameters of {} must be (in, out) or (in, out, n)", cpp_name(symbol)));
  }
  check_types(symbol, point);
  const bool has_length = sizes.size() == 3;
  if (has_length && sizes[2] < 4 && point.n >> (8 * sizes[2]) != 0) {
    throw InputError(fmt::format("{} does not fit the kernel's {}-bit n", point.n, 8 * sizes[2]));
  }
  if (!has_length && kernel.grid != 0) {
    throw InputError("--grid needs a kernel that takes the length: (in, out, n)");
  }
  Job job{.point = point,
          .ptx = std::move(compiled.code),
          .symbols = {{cpp_name(symbol), symbol}},
          .padded_tile = has_length ? 0 : tile,
          .result_starts_at_identity = kernel.output == Output::atomic};
  plan_passes(kernel, tile, job);
  return job;
}

std::optional<Type> declared_input_type(const OwnKernel& kernel, const CompiledCode& compiled) {
  return pointee_type(chosen_symbol(kernel, compiled), 0);
}

std::string describe_shape(const OwnKernel& kernel, const Job& job) {
  const bool has_length = job.padded_tile == 0;
  return fmt::format(
      "Launched as {}(in, out{}) on {}, with {}, {} bytes of dynamic shared memory and {}.{}",
      job.symbols.begin()->first, has_length ? ", n" : "", id_of(job.point.type),
      kernel.grid != 0 ? fmt::format("a grid of {}", kernel.grid)
                       : fmt::format("{} element{} a thread", kernel.items_per_thread,
                                     kernel.items_per_thread == 1 ? "" : "s"),
      job.plan.launches.front().shared_bytes,
      kernel.output == Output::atomic ? "an atomic result in out[0]" : "one partial a block",
      has_length ? "" : " As it takes no length, its input is padded with the identity.");
}

}  // namespace wf::sim
