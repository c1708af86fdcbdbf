#include <cstring>

#include "../include/valve.hpp"

#define IN_FLASH(text) text

namespace plant {
inline int lamps() { return 3; }

#include "panel_tables.inc"
}
