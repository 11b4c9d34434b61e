// Traces come from `warpfold trace`, run as a child process.
#pragma once

#include <QString>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/core/catalogue.hpp"
#include "engine/system/process.hpp"
#include "engine/trace/trace.hpp"
#include "ui/session/background.hpp"

namespace wf {

/// A kernel that is not in the catalogue.
struct KernelFile {
  std::string path;
  std::vector<std::string> options;  // further words for `warpfold trace`, such as --entry=NAME
  unsigned edition = 0;              // tells two readings of one file apart

  bool operator==(const KernelFile&) const = default;
};

struct TraceRequest {
  std::string kernel;  // an id, unless `file` has a path
  KernelFile file;
  Op op = Op::sum;
  std::optional<Type> type = Type::i32;  // empty: as a file's kernel declares it
  uint64_t block = 64;
  uint64_t n = 0;      // 0: as many as `values` has
  std::string values;  // empty: the uniform pattern
  bool steps = false;
  bool debug_ptx = false;

  bool operator==(const TraceRequest&) const = default;
};

/// The nearest operation, type and block size that the kernel can do.
TraceRequest fitted_to(const KernelInfo& kernel, TraceRequest request);

/// Blocks until the trace is there, or `stop` is set. Throws with the program's own words.
Trace run_trace(const TraceRequest& request, const StopFlag& stop);

/// Does one job at a time off the UI thread. A new job ends the one before, whose result and
/// failure are then never delivered.
class Tracer {
 public:
  using Job = std::function<Background::Result(const StopFlag&)>;

  explicit Tracer(std::function<void(const QString&)> failed);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer();

  void start(Job job);
  void cancel() { *stop_ = true; }
  bool busy() const { return background_.busy(); }

 private:
  std::function<void(const QString&)> failed_;
  std::shared_ptr<StopFlag> stop_ = std::make_shared<StopFlag>();
  Background background_;
};

}  // namespace wf
