// What the parts of observe() share.
#pragma once

#include "engine/core/accumulator.hpp"
#include "engine/text/text.hpp"
#include "engine/user/observe.hpp"
#include "engine/user/probe.hpp"
#include "engine/user/ptx_text.hpp"

namespace wf::user {

class KernelWatch {
 public:
  KernelWatch(UserLaunch& config, const Case& point, const CompiledCode& ptx,
              const SourceHints& hints)
      : config_(config),
        parameters_(config.signature.parameters),
        point_(point),
        ptx_(ptx),
        hints_(hints),
        reads_block_(has_instruction(ptx, {"%ctaid", "%clusterid", "%cluster_cta"})),
        reads_grid_(reads_grid_size(ptx)) {}

 protected:
  Output output_by_instructions() const {
    return has_instruction(ptx_, {"atom.global", "red.global"}) ? Output::atomic : Output::partials;
  }

  bool launches_kernels() const { return ptx_.code.find("__cudaCDP2Launch") != std::string::npos; }

  uint64_t element_bytes() const {
    const Parameter* in = config_.signature.find(Role::in);
    return in != nullptr && in->bytes != 0 ? in->bytes
           : hints_.stage == Stage::second ? accumulator_bytes(point_)
                                           : size_of(point_.type);
  }

  Probe run(uint64_t n, uint64_t blocks, uint64_t first_block = 0, uint64_t more_steps = 0) const {
    ProbeLaunch launch{n, element_bytes(), blocks, first_block, more_steps};
    launch.varies = varies_;
    return run_probe(config_, ptx_, launch);
  }

  uint64_t reach(Probe probe) const { return probe.usage[input_].read_end / element_bytes(); }

  Parameter* pointer_named(std::string_view buffer) const {
    const auto place = whole_text_as<size_t>(buffer);
    return place ? &parameters_.at(*place) : nullptr;
  }

  std::string buffer_of(Role role) const {
    const Parameter* parameter = config_.signature.find(role);
    return parameter != nullptr ? std::to_string(parameter - parameters_.data()) : "";
  }

  UserLaunch& config_;
  std::vector<Parameter>& parameters_;
  const Case& point_;
  const CompiledCode& ptx_;
  const SourceHints& hints_;
  bool reads_block_;
  bool reads_grid_;
  bool varies_ = false;  // as in ProbeLaunch
  std::string input_;    // the name of its buffer or variable
};

}  // namespace wf::user
