#include "ui/session/measurer.hpp"

#include <utility>

#include "engine/session/freeing.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

Measurer::Measurer(std::vector<std::string> command)
    : local_command_(std::move(command)),
      client_(std::make_unique<EngineClient>(local_command_)),
      copier_([this](const QString& text) { emit problem(text); }),
      worker_([this](const QString& text) { emit problem(text); }) {
  poll_timer_.setInterval(120);
  connect(&poll_timer_, &QTimer::timeout, this, &Measurer::poll);
}

Measurer::~Measurer() {
  stop_ = true;
}

void Measurer::start_engine() {
  stop_ = false;
  worker_.run([this, move = moves_] {
    std::optional<EngineInfo> engine;
    QString failure;
    try {
      engine = client_->connect(stop_);
    } catch (const std::exception& error) {
      failure = shown(error.what());
    }
    return [this, move, engine, failure] {
      if (move == moves_ && !closing_) {
        take_greeting(engine, failure);
      }
    };
  });
}

void Measurer::take_greeting(const std::optional<EngineInfo>& engine, const QString& failure) {
  connecting_ = false;
  if (engine) {
    know(*engine);
  } else if (remote_) {
    move_to({});
  }
  if (!failure.isEmpty()) {
    emit problem(failure);
  }
  emit state_changed();
}

void Measurer::move_to(std::optional<Remote> remote, LoginPrompter prompter) {
  if (running_) {
    return;
  }
  remote_ = std::move(remote);
  engine_.reset();
  connecting_ = true;
  stop_ = true;
  worker_.run([this, there = remote_, asker = std::move(prompter), move = ++moves_] {
    client_ = there ? std::make_unique<EngineClient>(std::make_unique<EngineLink>(*there, asker))
                    : std::make_unique<EngineClient>(local_command_);
    return [this, move] {
      if (move == moves_ && !closing_) {
        start_engine();
      }
    };
  });
  emit moving();
  emit state_changed();
}

void Measurer::know(const EngineInfo& engine) {
  if (engine_ != engine) {
    engine_ = engine;
    emit engine_known();
  }
}

void Measurer::start(const Plan& plan) {
  if (running_ || connecting_) {
    return;
  }
  running_ = true;
  stop_ = false;
  poll_timer_.start();
  worker_.run([this, plan] {
    bool complete = false;
    QString failure;
    try {
      complete = measure(plan);
    } catch (const std::exception& error) {
      failure = shown(error.what());  // what was measured until then still stands
    }
    const std::scoped_lock lock(mutex_);
    live_.complete = complete;
    progress_.reset();
    points_copied_ = 0;
    return [this, failure, complete, run = share_large(std::exchange(live_, {}))] {
      if (!failure.isEmpty()) {
        emit problem(failure);
      }
      end(run, complete);
    };
  });
  emit started();
  emit state_changed();
}

void Measurer::inspect(InspectRequest inspect_request,
                       std::function<void(const std::optional<Inspection>&)> done) {
  running_ = true;
  stop_ = false;
  worker_.run([this, asked = std::move(inspect_request), tell = std::move(done)] {
    std::optional<EngineInfo> engine;
    std::optional<Inspection> found;
    QString failure;
    try {
      engine = client_->connect(stop_);
      found = engine ? client_->inspect(asked, stop_) : std::nullopt;
    } catch (const std::exception& error) {
      failure = shown(error.what());
    }
    return [this, engine, found, failure, tell] {
      running_ = false;
      if (engine) {
        know(*engine);
      }
      if (!failure.isEmpty()) {
        emit problem(failure);
      }
      if (!closing_) {
        tell(found);
      }
      emit state_changed();
    };
  });
  emit state_changed();
}

bool Measurer::measure(Plan plan) {
  const auto engine = client_->connect(stop_);
  if (!engine) {
    return false;
  }
  QMetaObject::invokeMethod(this, [this, engine] { know(*engine); });
  plan.sweeps = runnable_sweeps(plan, engine);
  const Job job = job_for(plan);
  {
    const std::scoped_lock lock(mutex_);
    live_ = begin_run(*engine, plan);
  }
  const JobListener listener{[this](Measurement measurement) {
                               const std::scoped_lock lock(mutex_);
                               live_.points.push_back(std::move(measurement));
                             },
                             [this](const Progress& progress) {
                               const std::scoped_lock lock(mutex_);
                               progress_ = progress;
                             },
                             [this](const std::string& notice) {
                               QMetaObject::invokeMethod(
                                   this, [this, text = shown(notice)] { emit problem(text); });
                             }};
  return client_->run(job, listener, stop_);
}

void Measurer::poll() {
  copier_.run_latest([this, serial = serial_] {
    const std::scoped_lock lock(mutex_);
    // Each copy is then charted and written to disk, so a large run is copied less often.
    constexpr double seconds_a_point = 50e-6;
    const size_t points = live_.points.size();
    RunPtr run;
    if (points > points_copied_ &&
        since_copy_.seconds() > seconds_a_point * static_cast<double>(points)) {
      run = share_large(live_);
      points_copied_ = points;
      since_copy_ = {};
    }
    return [this, serial, run, progress = progress_] {
      if (serial == serial_ && progress) {
        emit progressed(*progress);
      }
      if (serial == serial_ && run) {
        emit measured(run);
      }
    };
  });
}

void Measurer::end(const RunPtr& run, bool complete) {
  running_ = false;
  ++serial_;
  poll_timer_.stop();
  // Stopping ended the last engine, and the next Run should not have to wait. But a login may ask
  // for a password, which nobody expects of Stop.
  if (stop_ && !closing_ && !remote_) {
    start_engine();
  }
  if (!run->points.empty()) {
    emit measured(run);
  }
  emit finished(complete);
  emit state_changed();
}

void Measurer::stop() {
  if (running_) {
    stop_ = true;
  } else if (connecting_) {
    move_to({});
  }
}

void Measurer::stop_and_wait() {
  closing_ = true;
  stop_ = true;
  worker_.finish();
  closing_ = false;
}

}  // namespace wf
