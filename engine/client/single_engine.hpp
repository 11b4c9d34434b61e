// When a link goes dead, the server may not learn of it for minutes. The engine there would go on
// measuring beside the one that replaces it, and spoil its times. So a client's engines share an
// id, which only one of them holds at a time.
#pragma once

namespace wf {

inline constexpr const char* client_id_variable = "WARPFOLD_SEAT";

/// If that variable gives an id, ends the engine that holds it and waits until it has gone. This
/// one then ends in its turn when another asks.
void replace_earlier_engine();

}  // namespace wf
