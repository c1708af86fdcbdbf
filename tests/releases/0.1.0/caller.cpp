#include <iostream>
#include <stdexcept>

#include "generated/http_status.hpp"
#include "generated/log_level.h"
#include "generated/options.hpp"
#include "generated/permissions.hpp"

static_assert(http::status_from_string("Not Found") == http::Status::NotFound);
static_assert(to_string(http::Status::Ok)[1] == 'K' && noexcept(is_valid(http::Status::Ok)));
static_assert(sizeof(files::Permission) == 1 && LOG_LEVEL_COUNT == 6);

// A later release may not take these names, since the schemas do not ask for them.
namespace files {
int has_all, has_any, from_number, permission_index;
}

int main() {
  http::Status status{};
  std::cout << from_string("Moved Temporarily", 17, status) << status << ' ' << http::Status(7) << ' '
            << to_string(http::Status(7)) << ' ' << http::status_values[http::status_values_count - 1]
            << '\n';

  using files::Permission;
  std::cout << (Permission::Read | Permission::Write) << ' ' << to_string(~Permission::Write) << ' '
            << *files::permission_from_string("exec | 0x40") << '\n';

  log_level_t level{};
  std::cout << log_level_from_string("WARN", 4, &level) << log_level_to_string(level)
            << log_level_is_valid(LOG_LEVEL_COUNT) << log_level_values_count;
#define INITIAL(identifier, label) std::cout << label[0];
  LOG_LEVEL_LIST(INITIAL)

  plant::Pump::State state{};
  std::cout << '\n' << plant::pump_state_text(state) << plant::describe(nullptr);
  try {
    plant::describe(&state);
  } catch (const std::invalid_argument&) {
    std::cout << " thrown ";
  }
  std::cout << plant::read_state("cold", 4, &state) << plant::read_state("hotter", 3, &state)
            << plant::describe(&state) << '\n';
}
