#include "engine/sweep/own_rig.hpp"

#include <fmt/core.h>

#include "engine/host/check_inputs.hpp"
#include "engine/host/identity.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/text.hpp"

namespace wf {
namespace {

class OwnContender final : public Contender {
 public:
  OwnContender(Rig& rig, const Case& point, const LaunchPlan& plan, const Launching& launching)
      : rig_(rig), point_(point), frame_(point), launching_(launching) {
    const uint64_t padding = padding_of(plan, point.n);
    if (padding * size_of(point.type) > frame_.total_bytes - frame_.end_byte) {
      throw Skipped(
          fmt::format("there is no room for {} elements of padding; choose a multiple of {}",
                      padding, plan.padded_tile));
    }
    identity_ = identity_elements(point, padding);
    poison_.resize(identity_.size());
    poison(point)(0, padding, poison_.data());
    inner_ = rig.enter(point);
  }

  Value answer() override {
    Value value;
    take_turn([&] { value = inner_->answer(); });
    return value;
  }
  std::optional<int64_t> device_sample() override {
    std::optional<int64_t> sample;
    take_turn([&] { sample = inner_->device_sample(); });
    return sample;
  }
  int64_t call_sample() override {
    int64_t sample = 0;
    take_turn([&] { sample = inner_->call_sample(); });
    return sample;
  }
  void describe(Measurement& measurement) override {
    take_turn([&] { inner_->describe(measurement); });
  }

 private:
  /// The padding takes the place of the poison only while this kernel runs, not its rivals.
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
      rig_.write(frame_.end_byte, bytes);
    }
  }

  Rig& rig_;
  Case point_;
  Frame frame_;
  const Launching& launching_;
  std::vector<std::byte> identity_;
  std::vector<std::byte> poison_;
  std::unique_ptr<Contender> inner_;
};

class OwnRig final : public Rig {
 public:
  OwnRig(std::unique_ptr<Rig> rig, const Job& job, Launching launching)
      : rig_(std::move(rig)), job_(job), launching_(std::move(launching)) {}

  std::unique_ptr<Contender> enter(const Case& point) override {
    const auto own = inspection_for(point, job_);
    return own ? std::make_unique<OwnContender>(*rig_, point, own->launchable.plan(point.n, 1),
                                                launching_)
               : rig_->enter(point);
  }

  std::span<std::byte> staging() override { return rig_->staging(); }
  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    rig_->write(offset, bytes);
  }
  bool throttled() override { return rig_->throttled(); }
  RigReport close() override { return rig_->close(); }

 private:
  std::unique_ptr<Rig> rig_;
  const Job& job_;
  Launching launching_;
};

}  // namespace

std::shared_ptr<const own::Inspected> inspection_for(const Case& point, const Job& job) {
  const OwnKernel* kernel = find_own_kernel(job.own_kernels, point.kernel);
  return kernel != nullptr ? own::inspect(*kernel, wish_for(point)) : nullptr;
}

std::string why_not_launched(const Case& point, const Job& job) {
  const auto own = inspection_for(point, job);
  if (own && own->inspection.soundness == Soundness::refused) {
    return own->inspection.summary;
  }
  const bool held = own && own->inspection.soundness == Soundness::unsafe &&
                    !find_own_kernel(job.own_kernels, point.kernel)->forced;
  return held ? "not launched: " + own->inspection.summary : "";
}

void add_warning(Measurement& measurement, const Job& job) {
  const auto own = inspection_for(measurement.point, job);
  if (own && own->inspection.soundness != Soundness::sound &&
      !measurement.note.ends_with(own->inspection.summary)) {
    append(measurement.note, "; ", own->inspection.summary);
  }
}

std::unique_ptr<Rig> watch_own_kernels(std::unique_ptr<Rig> rig, const Job& job,
                                       Launching launching) {
  return job.own_kernels.empty()
             ? std::move(rig)
             : std::make_unique<OwnRig>(std::move(rig), job, std::move(launching));
}

}  // namespace wf
