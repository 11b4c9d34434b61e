// Measures the header library against its goals, which docs/figures.md lists. It exits with 1 if a
// goal is missed, and with 2 if a result is wrong or there is no GPU.
#include <cstdio>
#include <map>
#include <numeric>
#include <string>

#include <cuda_bf16.h>
#include <warpfold/exact_sum.cuh>

#include "benchmarks/library/baselines.hpp"
#include "benchmarks/library/sums.cuh"

namespace wf::benchmark {
namespace {

constexpr size_t widths[] = {
    2,   3,    4,    7,    8,     16,    32,      64,      100,     128,     255,     256,    512,
    768, 1001, 2048, 4096, 16384, 50257, 1 << 17, 1 << 18, 1 << 20, 1000003, 1 << 22, 1 << 24};

void expect(bool right, const std::string& what) {
  if (!right) {
    throw std::runtime_error(what + " is wrong");
  }
}

class Benchmark : Sums {
 public:
  bool run() {
    std::printf("%s, CUB %d.%d. Times are medians in microseconds.\n", timer.gpu.name,
                Baselines::version() / 100000, Baselines::version() / 100 % 1000);
    whole_us_ = timer.median_us(work({1, elements, 1}));
    std::printf("sum of 2^26 f32: %.1f\n", whole_us_);
    rows();
    for (const size_t width : widths) {
      axis("columns", width, {1, elements / width, width});
    }
    for (const size_t width : widths) {
      // A batch of matrices of that width, and then that many rows of 64 elements or fewer.
      const size_t rows = std::min<size_t>(64, elements / 2 / width);
      axis("middle axis, by inner width", width, {elements / (rows * width), rows, width});
      axis("middle axis, by its own length", width, {elements / (rows * width), width, rows});
    }
    for (const size_t length : {2, 5, 17, 50, 1100}) {
      for (const size_t width : {2, 3, 33, 1001}) {
        against_limit("middle axis, odd shapes",
                      std::to_string(length) + " x " + std::to_string(width),
                      {elements / (length * width), length, width}, 1.15);
      }
    }
    segments();
    statistics<float>("f32", 1.05);
    statistics<__nv_bfloat16>("bf16", 1.15);
    exact_doubles();
    exact_floats();
    small_arrays();
    phases();
    return print_goals();
  }

 private:
  struct Goal {
    double bound;
    bool at_most;
    double worst;
    std::string where;
  };

  void note(const std::string& name, Goal measured) {
    Goal& goal = goals_.try_emplace(name, measured).first->second;
    if (measured.at_most == (measured.worst > goal.worst)) {
      goal = measured;
    }
  }

  bool print_goals() const {
    bool all_met = Baselines::is_recent();
    std::printf("\n%-52s %8s %6s\n", "", "goal", "worst");
    for (const auto& [name, goal] : goals_) {
      const bool met = goal.at_most ? goal.worst <= goal.bound : goal.worst >= goal.bound;
      std::printf("%-52s  %s %.2f %6.3f  %-6s %s\n", name.c_str(),
                  goal.at_most ? "<=" : ">=", goal.bound, goal.worst, met ? "met" : "MISSED",
                  goal.where.c_str());
      all_met &= met;
    }
    if (!Baselines::is_recent()) {
      std::puts("The goals against CUB's rows and atomic sum need CUB 3.2: set WARPFOLD_CCCL_DIR.");
    }
    return all_met;
  }

  /// The limit is the time of the whole array's sum, scaled to the bytes that the job must move.
  void against_limit(const std::string& job, const std::string& where, Shape shape, double bound) {
    verify(shape, {work(shape)});
    const double us = timer.median_us(work(shape));
    const double ratio = us / (whole_us_ * shape.bytes() / (4.0 * elements));
    std::printf("%s, %s: %.1f, %.3f of the limit\n", job.c_str(), where.c_str(), us, ratio);
    note(job + ": time / limit", {bound, true, ratio, where});
  }

  void axis(const std::string& job, size_t width, Shape shape, double bound = 1.15) {
    against_limit(job, std::to_string(width), shape, bound);
  }

  /// The less favourable of the ratios with each alone and with all taking turns. Alone, each gets
  /// its best phase.
  double speedup(const std::string& label, std::vector<Work> works, Cache cache = Cache::cold) {
    const std::vector<double> turns = timer.medians_us(works, cache);
    std::vector<double> alone(works.size());
    std::ranges::transform(works, alone.begin(), [&](const Work& each) {
      return std::ranges::min(timer.phases_us(each, cache));
    });
    const auto best_cub = [](const auto& us) {
      return *std::min_element(us.begin() + 1, us.end());
    };
    std::printf("%s: %.2f, CUB %.2f; in turns %.2f, CUB %.2f\n", label.c_str(), alone[0],
                best_cub(alone), turns[0], best_cub(turns));
    return std::min(best_cub(alone) / alone[0], best_cub(turns) / turns[0]);
  }

  /// CUB's two modes, which two launches of anything have.
  void phases() {
    const auto print = [&](const char* name, const Work& each) {
      for (const Cache cache : {Cache::cold, Cache::hot}) {
        const auto us = timer.phases_us(each, cache);
        std::printf("%s, %s, by phase: %.2f %.2f %.2f %.2f\n", name,
                    cache == Cache::hot ? "hot" : "cold", us[0], us[1], us[2], us[3]);
      }
    };
    print("CUB's sum of 2^16", [&] { return cub_.sum(in.get(), 1 << 16, out.get()); });
    print("two empty kernels", [&] { return timer.launch_empty(2); });
    print("one empty kernel", [&] { return timer.launch_empty(1); });
    print("sum of 2^16", work({1, 1 << 16, 1}));
  }

  void rows() {
    double mean = 1;
    for (const size_t width : widths) {
      const Shape shape{elements / width, width, 1};
      axis("rows", width, shape, 1.10);
      if (Baselines::is_recent()) {
        const Work cub = [&] { return cub_.rows(in.get(), shape.outer, width, out.get()); };
        verify(shape, {cub});
        const double ratio = speedup("rows, " + std::to_string(width), {work(shape), cub});
        note("rows: speed / CUB's", {0.98, false, ratio, std::to_string(width)});
        mean *= std::pow(ratio, 1.0 / std::size(widths));
      }
    }
    if (Baselines::is_recent()) {
      note("rows: speed / CUB's, geometric mean", {1.15, false, mean, ""});
    }
  }

  void segments() {
    for (const size_t mean : {4, 32, 256, 4096, 1 << 16, 1 << 20}) {
      for (const bool pareto : {false, true}) {
        const std::vector<int64_t> ends = random_offsets(mean, pareto);
        const DeviceArray<int64_t> offsets(ends);
        against_limit(mean < 32 ? "segments of mean 4" : "segments of mean 32 and up",
                      (pareto ? "pareto:" : "uniform:") + std::to_string(mean),
                      {ends.size() - 1, elements, 1, offsets.get()}, mean < 32 ? 1.6 : 1.3);
      }
    }
    std::vector<int64_t> ends((1 << 22) + 2, elements);
    std::iota(ends.begin(), ends.end() - 1, 0);
    const DeviceArray<int64_t> offsets(ends);
    against_limit("segments of very unequal lengths", "2^22 of one element, then the rest",
                  {ends.size() - 1, elements, 1, offsets.get()}, 1.3);
  }

  template <class Op>
  Work whole(const typename Op::Element* data, size_t n, warpfold::ResultOf<Op>* result) const {
    return
        [=, this] { return warpfold::reduce<Op>(data, n, result, workspace.get(), timer.stream); };
  }

  template <class T>
  void statistics(const std::string& type, double bound) {
    const DeviceArray<T> data(std::vector<T>(values.begin(), values.end()));
    double sum = 0;
    double squares = 0;
    double exponentials = 0;
    for (const double x : values) {
      sum += x;
      squares += x * x;
      exponentials += x > 90 ? std::exp(x) : 0;  // the rest is less than a double's last digit
    }
    const auto measure = [&](const std::string& name, const Work& statistic, double answer) {
      const auto us =
          timer.medians_us({whole<warpfold::Sum<T>>(data.get(), elements, out.get()), statistic});
      expect(std::abs(out.front() / answer - 1) < 1e-6, name);
      std::printf("%s of %s: %.1f, sum %.1f\n", name.c_str(), type.c_str(), us[1], us[0]);
      note("statistics of " + type + ": time / the sum's", {bound, true, us[1] / us[0], name});
    };
    measure("variance", whole<warpfold::Variance<T>>(data.get(), elements, out.get()),
            (squares - sum * sum / elements) / elements);
    measure("norm", whole<warpfold::Norm<T>>(data.get(), elements, out.get()), std::sqrt(squares));
    measure("logsumexp", whole<warpfold::LogSumExp<T>>(data.get(), elements, out.get()),
            std::log(exponentials));
  }

  /// Exponents from -500 to 500, as in the pattern wide-range. All but the first element cancel.
  void exact_doubles() {
    std::vector<double> wide(elements);
    std::mt19937_64 random(1);
    for (size_t i = 1; i < elements / 2; ++i) {
      wide[i] = std::ldexp(static_cast<double>(static_cast<int64_t>(random())),
                           static_cast<int>(random() % 1000) - 563);
      wide[elements - i] = -wide[i];
    }
    wide[0] = 0.1;
    const DeviceArray<double> data(wide);
    const DeviceArray<double> sum(2);
    const Work exact = [&] {
      return warpfold::exact_sum(data.get(), elements, sum.get(), workspace.get(), timer.stream);
    };
    const double ratio = speedup(
        "exact f64", {exact, [&] { return cub_.sum(data.get(), elements, sum.get() + 1); }});
    expect(sum.front() == wide[0], "the exact sum");
    note("exact f64 on a wide range: speed / CUB's", {0.5, false, ratio, ""});
  }

  /// As this GPU adds them, and as one with slow FP64 would.
  void exact_floats() {
    using namespace warpfold::detail;
    const std::vector<Work> works{
        [&] {
          return warpfold::exact_sum(in.get(), elements, out.get(), workspace.get(), timer.stream);
        },
        [&] {
          return launch(exact_kernel<float, exact_tuning.loads, true>, exact_tuning, in.get(),
                        elements, out.get(), workspace.get(), timer.stream);
        },
        [&] { return cub_.sum(in.get(), elements, out.get()); }};
    verify({1, elements, 1}, works);
    const std::vector<double> us = timer.medians_us(works);
    std::printf("exact f32: %.1f, as integers %.1f, CUB %.1f\n", us[0], us[1], us[2]);
  }

  void small_arrays() {
    const DeviceArray<warpfold::Indexed<float>> least(1);
    const DeviceArray<int64_t> cub_index(1);
    for (size_t n = 1 << 10; n <= elements; n *= 2) {
      const std::string size = "2^" + std::to_string(std::ilogb(n));
      std::vector<Work> sums{work({1, n, 1}), [&] { return cub_.sum(in.get(), n, out.get()); }};
      if (Baselines::is_recent()) {
        sums.emplace_back([&] { return cub_.atomic_sum(in.get(), n, out.get()); });
      }
      verify({1, n, 1}, sums);
      note("f32 sum, hot L2: speed / the best CUB's",
           {0.99, false, speedup("hot sum of " + size, sums, Cache::hot), size});

      const std::vector<Work> argmins{
          whole<warpfold::ArgMin<float>>(in.get(), n, least.get()),
          [&] { return cub_.argmin(in.get(), n, out.get(), cub_index.get()); }};
      note("f32 argmin, hot L2: speed / CUB's",
           {0.99, false, speedup("hot argmin of " + size, argmins, Cache::hot), size});
      note("f32 argmin: speed / CUB's", {0.99, false, speedup("argmin of " + size, argmins), size});
      const int64_t index = std::min_element(values.data(), values.data() + n) - values.data();
      expect(static_cast<int64_t>(least.front().index) == index && cub_index.front() == index,
             "argmin");
    }
  }

  DeviceArray<std::byte> scratch_{Baselines::scratch_bytes};
  Baselines cub_{scratch_.get(), timer.stream};
  double whole_us_ = 0;
  std::map<std::string, Goal> goals_;
};

}  // namespace
}  // namespace wf::benchmark

int main() {
  try {
    return wf::benchmark::Benchmark().run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "library_benchmark: %s\n", error.what());
    return 2;
  }
}
