#include "engine/gpu/lessons.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/compiler/target.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/gpu/resource_usage.hpp"
#include "engine/reference/result.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {

struct Lessons::Program {
  bool tried() const { return compiled || error; }

  void compile_once() noexcept {
    try {
      if (!tried()) {
        compiled = compile(request);
      }
    } catch (...) {
      error = std::current_exception();
    }
  }

  const void* function(const std::string& entry) {
    compile_once();
    if (error) {
      std::rethrow_exception(error);
    }
    if (!module) {
      module = load_module(compiled->code);
    }
    const auto place = std::ranges::find(request.entries, entry) - request.entries.begin();
    cudaKernel_t kernel = nullptr;
    check(cudaLibraryGetKernel(&kernel, module.get(), compiled->symbols.at(place).c_str()),
          "finding the compiled kernel");
    return kernel;
  }

  CompileRequest request;
  std::optional<CompiledCode> compiled;
  std::exception_ptr error;
  Module module;
};

namespace {

/// A launch with more dynamic shared memory than this has to be allowed first.
constexpr uint64_t unasked_shared_bytes = 48 * 1024;

/// `x` and `y` are as in a Launch.
dim3 in_rows(uint64_t count, uint64_t x, uint64_t y) {
  x = x != 0 ? x : count;
  y = y != 0 ? y : count / x;
  return {static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(count / x / y)};
}

class LessonKernel final : public GpuKernel {
 public:
  LessonKernel(const Launchable& launchable, const Case& point, LaunchPlan plan,
               Lessons::Program& program, ResourceUsage usage, const Stream& stream)
      : plan_(std::move(plan)),
        usage_(usage),
        remark_(launchable.remark),
        changes_input_(launchable.changes_input),
        result_bytes_(result_bytes(point)),
        stream_(stream) {
    for (const Launch& launch : plan_.launches) {
      if (launch.grid > INT32_MAX) {
        throw Skipped(fmt::format("needs {} blocks, and a launch has at most {}; use larger blocks",
                                  launch.grid, INT32_MAX));
      }
      functions_.push_back(program.function(launch.entry));
    }
    usage_.launches = functions_.size();
    const auto main =
        std::ranges::find(plan_.launches, launchable.request.entries.front(), &Launch::entry);
    if (main != plan_.launches.end()) {
      usage_.grid = main->grid;
      usage_.block = main->block;
    }
    if (plan_.padded_tile != 0) {
      own_scratch_ =
          upload(identity_accumulators(point, plan_.scratch_bytes / accumulator_bytes(point) + 1));
    }
    if (plan_.zeroed_bytes > 0) {
      if (!own_scratch_) {
        own_scratch_ = allocate_device(plan_.scratch_bytes);
      }
      stream_.fill(own_scratch_.get(), std::byte{0}, plan_.zeroed_bytes);
    }
    if (plan_.result_starts_at_identity) {
      const auto start = identity_accumulators(point, result_bytes_ / accumulator_bytes(point));
      if (std::ranges::count(start, std::byte{0}) != std::ssize(start)) {
        identity_ = upload(start);
      }
    }
  }

  bool changes_input() const override { return changes_input_; }

  uint64_t scratch_bytes() const override { return own_scratch_ ? 0 : plan_.scratch_bytes; }

  const std::byte* call(const Buffers& buffers) override {
    const auto address = [&](Pointer pointer) {
      if (pointer.buffer == Buffer::scratch) {
        return (own_scratch_ ? own_scratch_.get() : buffers.scratch) + pointer.offset_bytes;
      }
      if (pointer.buffer == Buffer::offsets) {
        return buffers.offsets + pointer.offset_bytes;
      }
      return (pointer.buffer == Buffer::input ? buffers.input : buffers.result) +
             pointer.offset_bytes;
    };
    if (identity_) {
      stream_.copy(buffers.result, identity_.get(), result_bytes_);
    } else if (plan_.result_starts_at_identity) {
      stream_.fill(buffers.result, std::byte{0}, result_bytes_);
    }
    for (size_t i = 0; i < functions_.size(); ++i) {
      const Launch& launch = plan_.launches[i];
      std::array<uint64_t, max_arguments> values{};
      std::array<void*, values.size()> arguments{};
      for (size_t k = 0; k < launch.arguments.size(); ++k) {
        const auto* pointer = std::get_if<Pointer>(&launch.arguments[k]);
        values.at(k) = pointer != nullptr ? reinterpret_cast<uint64_t>(address(*pointer))
                                          : std::get<uint64_t>(launch.arguments[k]);
        arguments.at(k) = &values.at(k);
      }
      const auto start = launch.cooperative ? cudaLaunchCooperativeKernel : cudaLaunchKernel;
      check(start(functions_[i], in_rows(launch.grid, launch.grid_x, launch.grid_y),
                  in_rows(launch.block, launch.block_x, launch.block_y), arguments.data(),
                  launch.shared_bytes, stream_.get()),
            "the launch");
    }
    return address(plan_.result);
  }

  void describe(Measurement& measurement) const override {
    measurement.usage = usage_;
    append(measurement.note, "; ", remark_);
  }

 private:
  DeviceBytes upload(const std::vector<std::byte>& bytes) const {
    DeviceBytes memory = allocate_device(bytes.size());
    stream_.copy(memory.get(), bytes.data(), bytes.size());
    stream_.wait("copying the identity");
    return memory;
  }

  LaunchPlan plan_;
  ResourceUsage usage_;
  std::string remark_;
  bool changes_input_;
  uint64_t result_bytes_;
  const Stream& stream_;
  std::vector<const void*> functions_;
  DeviceBytes own_scratch_;  // for a kernel that keeps something in it between calls
  DeviceBytes identity_;     // for a result that starts at one other than zero
};

}  // namespace

Lessons::Lessons(const Stream& stream, const GpuInfo& gpu) : stream_(stream), gpu_(gpu) {}

Lessons::~Lessons() = default;

Lessons::Program& Lessons::program_for(const Launchable& launchable) {
  CompileRequest request = for_gpu(launchable.request, gpu_.compute_capability);
  const auto known = std::ranges::find(programs_, request, &Program::request);
  if (known != programs_.end()) {
    return **known;
  }
  return *programs_.emplace_back(std::make_unique<Program>(Program{std::move(request)}));
}

void Lessons::compile_ahead(std::span<const Launchable> launchables) {
  std::vector<Program*> wanted;
  for (const Launchable& launchable : launchables) {
    Program& program = program_for(launchable);
    if (!program.tried() && std::ranges::count(wanted, &program) == 0) {
      wanted.push_back(&program);
    }
  }
#pragma omp parallel for schedule(dynamic) if (wanted.size() > 1)
  for (Program* program : wanted) {
    program->compile_once();
  }
}

std::unique_ptr<GpuKernel> Lessons::bind(const Launchable& launchable, const Case& point) {
  if (launchable.request.relocatable) {
    throw Skipped("it uses the device runtime, so it is checked in the simulator but not measured");
  }
  Program& program = program_for(launchable);
  const void* main = program.function(program.request.entries.front());
  const uint64_t dynamic_bytes = launchable.dynamic_shared_bytes;
  if (dynamic_bytes > unasked_shared_bytes) {
    check(cudaFuncSetAttribute(main, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(dynamic_bytes)),
          "asking for that much shared memory");
  }

  const uint64_t block = launchable.block != 0 ? launchable.block : point.block;
  const ResourceUsage usage = usage_of(main, block, dynamic_bytes);
  const uint64_t resident = resident_blocks(main, block, dynamic_bytes);
  if (resident == 0) {
    throw Skipped(
        fmt::format("block size {} is too large for this kernel's {} registers a thread, its "
                    "shared memory or its launch bounds",
                    block, usage.registers));
  }
  return std::make_unique<LessonKernel>(launchable, point,
                                        launchable.plan(point.n, resident * gpu_.multiprocessors),
                                        program, usage, stream_);
}

}  // namespace wf
