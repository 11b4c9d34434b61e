// warpfold-gui: the window and the chart exporter, to which `warpfold` hands over.
#include "app/command/console.hpp"
#include "app/gui/commands.hpp"

int main(int argc, char** argv) {
  using namespace wf;
  try {
    return static_cast<int>(
        argc > 1 ? dispatch({gui_command(), plot_command(), report_command(), animate_command()},
                            argc, argv)
                 : gui_command().run({}));
  } catch (const std::exception& error) {
    say(error.what());
    return static_cast<int>(Exit::bad_input);
  }
}
