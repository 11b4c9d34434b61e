#include "engine/measure/user_backend.hpp"

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/reference/check_inputs.hpp"
#include "engine/reference/result.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

class PreparedUserKernel final : public PreparedKernel {
 public:
  PreparedUserKernel(Backend& backend, const Case& point, const Launchable& launchable,
                     const Launching& launching)
      : backend_(backend),
        point_(point),
        layout_(point),
        launching_(launching),
        digits_(launchable.digits) {
    const LaunchPlan plan = launchable.plan(point.n, 1);
    const uint64_t padding = padding_of(plan, point.n);
    if (padding * size_of(point.type) > layout_.poison_end - layout_.end_byte) {
      throw Skipped(
          fmt::format("there is no room for {} elements of padding; choose a multiple of {}",
                      padding, plan.padded_tile));
    }
    identity_ = identity_elements(point, padding);
    poison_.resize(identity_.size());
    poison(point)(0, padding, poison_.data());
    inner_ = backend.prepare(point);
  }

  int digits() const override { return digits_; }
  Value result() override {
    Value value;
    take_turn([&] { value = inner_->result(); });
    return value;
  }
  void outputs(std::span<std::byte> into) override {
    take_turn([&] { inner_->outputs(into); });
  }

  std::optional<int64_t> device_sample() override {
    std::optional<int64_t> sample;
    take_turn([&] { sample = inner_->device_sample(); });
    return sample;
  }
  uint64_t device_tick_ns() override { return inner_->device_tick_ns(); }
  int64_t call_sample() override {
    int64_t sample = 0;
    take_turn([&] { sample = inner_->call_sample(); });
    return sample;
  }
  void describe(Measurement& measurement) override {
    take_turn([&] { inner_->describe(measurement); });
  }
  void call_in(const ProfiledRange& range) override {
    take_turn([&] { inner_->call_in(range); });
  }

 private:
  /// The padding takes the place of the poison only while this kernel runs, not its baselines.
  void take_turn(const std::function<void()>& call) const {
    put_after_input(identity_);
    launching_(point_, true);
    try {
      call();
    } catch (...) {
      launching_(point_, false);
      throw;
    }
    launching_(point_, false);
    put_after_input(poison_);
  }

  void put_after_input(std::span<const std::byte> bytes) const {
    if (!bytes.empty()) {
      backend_.write(layout_.end_byte, bytes);
    }
  }

  Backend& backend_;
  Case point_;
  InputLayout layout_;
  const Launching& launching_;
  int digits_;
  std::vector<std::byte> identity_;
  std::vector<std::byte> poison_;
  std::unique_ptr<PreparedKernel> inner_;
};

class UserBackend final : public Backend {
 public:
  UserBackend(std::unique_ptr<Backend> backend, const Job& job, const Interpreter& python,
              Launching launching)
      : backend_(std::move(backend)),
        job_(job),
        python_(python),
        launching_(std::move(launching)) {}

  std::unique_ptr<PreparedKernel> prepare(const Case& point) override {
    if (is_python_kernel(point.kernel)) {
      // The client need not watch the time, but must know whom to blame for a crash.
      return prepare_python_kernel(*backend_, point, job_, python_,
                                   [this, point] { launching_(point, false); });
    }
    const auto user = inspection_for(point, job_);
    return user ? std::make_unique<PreparedUserKernel>(*backend_, point,
                                                       user->launchable_for(point), launching_)
                : backend_->prepare(point);
  }

  std::span<std::byte> staging() override { return backend_->staging(); }
  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    backend_->write(offset, bytes);
  }
  Counters read_counters(PreparedKernel& kernel, double seconds) override {
    return backend_->read_counters(kernel, seconds);
  }
  bool throttled() override { return backend_->throttled(); }
  BackendReport close() override { return backend_->close(); }

 private:
  std::unique_ptr<Backend> backend_;
  const Job& job_;
  const Interpreter& python_;
  Launching launching_;
};

}  // namespace

std::shared_ptr<const user::Inspected> inspection_for(const Case& point, const Job& job) {
  const UserKernel* kernel = find_user_kernel(job.user_kernels, point.kernel);
  return kernel != nullptr && !is_python(kernel->id) ? user::inspect(*kernel, requested_case(point))
                                                     : nullptr;
}

std::string why_not_launched(const Case& point, const Job& job) {
  const auto user = inspection_for(point, job);
  if (user && user->inspection.soundness == Soundness::refused) {
    return user->inspection.summary;
  }
  const bool held = user && soundness_at(user->inspection, point) == Soundness::unsafe &&
                    !find_user_kernel(job.user_kernels, point.kernel)->forced;
  return held ? "not launched: " + user->inspection.summary : "";
}

void add_warning(Measurement& measurement, const Job& job) {
  const auto user = inspection_for(measurement.point, job);
  if (user && soundness_at(user->inspection, measurement.point) != Soundness::sound &&
      !measurement.note.ends_with(user->inspection.summary)) {
    append(measurement.note, "; ", user->inspection.summary);
  }
}

std::unique_ptr<Backend> watch_user_kernels(std::unique_ptr<Backend> backend, const Job& job,
                                            const Interpreter& python, Launching launching) {
  return std::make_unique<UserBackend>(std::move(backend), job, python, std::move(launching));
}

}  // namespace wf
