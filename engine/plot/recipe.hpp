// What lets a reader judge a chart and make it again. Private to this folder.
#pragma once

#include "engine/plot/chart_data.hpp"

namespace wf {

/// The options with which `warpfold plot` draws the subject's chart. `asked` is the request before
/// any of its open choices was made. A new member of ChartRequest needs its option here.
PlotOptions plot_options(const ChartRequest& asked, const ChartData& data, const AxisValues& whole);

/// How the subject's points were timed and checked, in one sentence.
std::string method_of(const ChartData& data);

}  // namespace wf
