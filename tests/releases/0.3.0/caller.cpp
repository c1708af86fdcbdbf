#include <iostream>

#include "generated/help.hpp"
#include "generated/log_level.h"
#include "generated/options.hpp"
#include "src/panel.hpp"

int main() {
  log_level_t level{};
  std::cout << log_level_from_string("failure", 7, &level) << log_level_to_string(level) << ' '
            << log_level_to_string(LOG_LEVEL_COUNT) << '\n';

  for (plant::Valve valve : plant::valve_values) {
    std::cout << to_string(valve) << ' ' << turns(valve) << ' ' << caption(valve) << ' '
              << litres(valve) << '\n';
  }
  std::cout << to_string(plant::valve_of("1/4 turn")) << ' ' << to_string(plant::valve_of("x"))
            << ' ' << to_string(*plant::valve_from_string("wide-open")) << '\n';

  for (const char* line : valve_help) std::cout << line << '\n';
}
