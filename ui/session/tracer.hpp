#pragma once

#include <QString>
#include <functional>
#include <memory>

#include "engine/session/trace_request.hpp"
#include "ui/session/background.hpp"

namespace wf {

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
