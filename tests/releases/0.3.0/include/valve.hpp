#pragma once
namespace plant {
enum class Valve {
  Shut,      ///< Nothing flows.
  Ajar = 4,  ///< A trickle.
  WideOpen,  ///< All of it.
#ifdef WITH_FAULTS
  Stuck = 9,
#endif
};
}
