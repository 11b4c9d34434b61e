// Works out the launch of one kernel. A reduction has one stage or two.
#pragma once

#include "engine/user/describe_launch.hpp"
#include "engine/user/observe.hpp"
#include "engine/user/source_file.hpp"

namespace wf::user {

struct ResolvedStage {
  Case point;
  UserLaunch config;
  DeviceCode code;
  CompileChoices choices;
  LaunchNotes notes;
  std::string why_no_reduction;
  bool block_is_guessed = false;

  // What its file's launch passes, if it has one.
  bool is_launched = false;
  std::string host_in;
  std::string host_out;
  uint64_t host_grid = 0;
  uint64_t host_items = 0;  // the elements per thread by which it sizes that grid
};

/// Throws as resolve_entry does.
ResolvedStage resolve_stage(const SourceFile& file, DeviceCompiler& compiler,
                            const std::string& entry, const RequestedCase& requested, Stage stage);

}  // namespace wf::user
