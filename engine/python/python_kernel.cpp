#include "engine/python/python_kernel.hpp"

#include <algorithm>
#include <utility>

#include <sys/time.h>

#include "engine/core/catalogue.hpp"
#include "engine/json/json_reader.hpp"
#include "engine/json/json_writer.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

/// Unlike a watching thread, a signal lets Python print where it was.
class Alarm {
 public:
  explicit Alarm(double seconds) { set(std::clamp(seconds, 1e-3, 1e8)); }
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() { set(0); }

 private:
  static void set(double seconds) {
    const auto microseconds = static_cast<int64_t>(seconds * 1e6);
    const itimerval timer{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }
};

UserKernel source_of(const Case& point, const Job& job) {
  if (const UserKernel* user = find_user_kernel(job.user_kernels, point.kernel)) {
    return *user;
  }
  const KernelInfo& kernel = kernel_named(point.kernel);
  const std::string path = kernel.source_path();
  return {.file_name = path.substr(path.rfind('/') + 1), .source = std::string(kernel.source())};
}

std::string opening_of(const Case& point, const Job& job) {
  const UserKernel kernel = source_of(point, job);
  return JsonObject()
      .add("file_name", kernel.file_name)
      .add("folder", kernel.search_path.empty() ? "" : kernel.search_path[0])
      .add("source", kernel.source)
      .add("entry", kernel.entry)
      .add("built_in", kernel.id.empty())
      .add("array", array_library_of(kernel))
      .add("device", point.memory == Memory::host ? JsonText{"null"} : to_json(job.device))
      .add("op", point.op)
      .add("type", point.type)
      .add("accumulator", accumulator_of(point))
      .add("shape", point.shape.empty() ? std::vector{point.n} : point.shape)
      .add("axis", point.shape.empty() ? JsonText{"null"} : to_json(point.axis))
      .add("segments", point.segments.empty() ? JsonText{"null"} : to_json(point.segment_count))
      .add("outputs", point.op == Op::histogram ? histogram_bins : point.outputs())
      .finish()
      .text;
}

/// The function of one case, as a back end calls it.
class PythonFunction final : public ExternalKernel {
 public:
  PythonFunction(const Case& point, PythonCallback callback)
      : callback_(callback),
        // Restoring the input would push it out of a hot cache.
        changes_input_(find_kernel(point.kernel) == nullptr && point.cache == Cache::cold) {}
  PythonFunction(const PythonFunction&) = delete;
  PythonFunction& operator=(const PythonFunction&) = delete;
  ~PythonFunction() override { callback_(PythonStep::close, number(), nullptr); }

  void open(const std::string& opening) { take(PythonStep::open, opening.c_str()); }

  void call(std::byte* elements, std::byte* offsets) override {
    if (!std::exchange(bound_, true)) {
      const JsonText addresses = JsonObject()
                                     .add("elements", reinterpret_cast<uintptr_t>(elements))
                                     .add("offsets", reinterpret_cast<uintptr_t>(offsets))
                                     .finish();
      take(PythonStep::bind, addresses.text.c_str());
    }
    take(PythonStep::call, nullptr);
  }
  void fetch() override { take(PythonStep::fetch, nullptr); }
  void read(std::span<std::byte> into) override { take(PythonStep::read, into.data()); }
  bool changes_input() const override { return changes_input_; }

  bool was_called() const { return bound_; }
  // These are known once a result has been read.
  int digits() const { return digits_; }
  const std::string& versions() const { return versions_; }

 private:
  uint64_t number() const { return reinterpret_cast<uintptr_t>(this); }

  void take(PythonStep step, const void* data) {
    const char* reply = callback_(step, number(), data);
    if (reply == nullptr) {
      return;
    }
    const JsonDocument document(reply);
    const Json json = document.root();
    if (const auto reason = json.find("skipped")) {
      throw Skipped(reason->text());
    }
    if (const auto traceback = json.find("failed")) {
      throw std::runtime_error(traceback->text());
    }
    json.read("digits", digits_);
    json.read("versions", versions_);
  }

  PythonCallback callback_;
  bool changes_input_;
  bool bound_ = false;
  int digits_ = 0;
  std::string versions_;
};

class PreparedPythonKernel final : public PreparedKernel {
 public:
  PreparedPythonKernel(Backend& backend, const Case& point, const Job& job, PythonCallback callback,
                       std::function<void()> announce)
      : function_(point, callback), limit_s_(job.launch_limit_s), announce_(std::move(announce)) {
    watched([&] { function_.open(opening_of(point, job)); });
    inner_ = backend.prepare_external(point, function_);
  }

  int digits() const override { return function_.digits(); }
  bool needs_first_call() const override { return true; }
  Value result() override {
    return watched([&] { return inner_->result(); });
  }
  void outputs(std::span<std::byte> into) override {
    watched([&] { inner_->outputs(into); });
  }
  std::optional<int64_t> device_sample() override {
    return watched([&] { return inner_->device_sample(); });
  }
  uint64_t device_tick_ns() override { return inner_->device_tick_ns(); }
  int64_t call_sample() override {
    return watched([&] { return inner_->call_sample(); });
  }
  void describe(Measurement& measurement) override {
    watched([&] { inner_->describe(measurement); });
    measurement.versions = function_.versions();
  }
  void call_in(const ProfiledRange& range) override {
    watched([&] { inner_->call_in(range); });
  }

 private:
  template <class Step>
  std::invoke_result_t<Step> watched(Step step) {
    announce_();
    const Alarm alarm(limit_s_ * (function_.was_called() ? 1 : first_call_factor));
    return step();
  }

  PythonFunction function_;
  double limit_s_;
  std::function<void()> announce_;
  std::unique_ptr<PreparedKernel> inner_;
};

}  // namespace

std::unique_ptr<PreparedKernel> prepare_python_kernel(Backend& backend, const Case& point,
                                                      const Job& job, const Interpreter& python,
                                                      std::function<void()> announce) {
  if (python.callback == nullptr) {
    throw Skipped(python.why_not);
  }
  return std::make_unique<PreparedPythonKernel>(backend, point, job, python.callback,
                                                std::move(announce));
}

}  // namespace wf
