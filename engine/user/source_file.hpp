// What a user's file says of its kernels, and of how its host code launches them.
#pragma once

#include "engine/core/user_kernel.hpp"
#include "engine/user/constants.hpp"

namespace wf::user {

/// kernel<template_arguments><<<configuration>>>(arguments)
struct HostLaunch {
  const Declaration* function = nullptr;  // that it stands in
  Tokens before;                          // in that function
  Token kernel;
  std::vector<Tokens> template_arguments;
  std::vector<Tokens> configuration;
  std::vector<Tokens> arguments;
};

struct HostExpression {
  const Declaration* function = nullptr;  // that it stands in
  Tokens before;                          // in that function
  Tokens tokens;
};

struct Edit {
  Tokens old;  // of a SourceFile's outline
  std::string text;
};

class SourceFile {
 public:
  /// The kernel must outlive it.
  explicit SourceFile(const UserKernel& kernel);

  const UserKernel& kernel() const { return kernel_; }
  const Outline& outline() const { return outline_; }
  const Constants& constants() const { return constants_; }
  const std::vector<HostLaunch>& launches() const { return launches_; }
  bool has_main() const;
  /// A variable's name with its namespaces; empty if it is not declared outside all functions.
  std::string qualified(std::string_view variable) const;
  /// Whether a function has the name in a launch's configuration, or before it.
  bool precedes_launch(Token name) const;
  /// Whether the name is the size of some __shared__ array.
  bool sizes_shared(Token name) const;
  /// Whether its host code sets or copies to the array that is spelled so.
  bool fills(std::string_view array) const;

  /// While an argument of a launch is a parameter of the function that it stands in, it is replaced
  /// by what the first call of that function passes. That holds for template parameters too.
  HostExpression origin_of(const HostLaunch& launch, Tokens argument) const;
  std::optional<int64_t> value_of(const HostExpression& expression) const;

  /// Whether another kernel differs from this template only in the number of its template
  /// parameters.
  bool has_namesake(const Declaration& kernel) const;

  /// Its own, with their namespaces; or if it has none, those of its headers. An overload after
  /// the first has its parameter_types too, and a namesake the template arguments of a launch.
  std::vector<std::string> kernel_names() const;

  /// Two kernels that one function launches in a row, the second perhaps on the first's output.
  std::vector<std::pair<std::string, std::string>> launched_in_a_row() const;

  /// The kernel with these changes to its source and headers, which must not overlap. Lines keep
  /// their numbers.
  UserKernel with_edits(std::vector<Edit> edits) const;
  /// The kernel with another value for a constant of `constants()`.
  UserKernel with_constant(std::string_view name, const std::string& value) const;

 private:
  std::optional<HostExpression> from_caller(const HostExpression& argument) const;

  const UserKernel& kernel_;
  std::string defines_;  // as directives, which come first
  std::string text_;     // those, the source, and its headers
  Outline outline_;
  Constants constants_;
  std::vector<HostLaunch> launches_;
};

std::string full_name(const Declaration& kernel);

}  // namespace wf::user
