#pragma once

namespace plant {
struct Pump {
  enum State { kIdle = -1, kWarmingUp = 16, ERROR = 32 };
};
} // namespace plant
