#pragma once

namespace wf {

/// Newer versions of CLI11 reflow a footer like prose, which would break the examples' lines. Call
/// this before adding subcommands.
template <class App>
void keep_footers_verbatim(App& app) {
  if constexpr (requires { app.get_formatter()->enable_footer_formatting(false); }) {
    app.get_formatter()->enable_footer_formatting(false);
  }
}

}  // namespace wf
