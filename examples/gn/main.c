#include <stdio.h>

#include "color.h"
#include "schema/status.h"

int main(void) { return puts(color_to_string(COLOR_GREEN)) == EOF ? STATUS_FAILED : STATUS_OK; }
