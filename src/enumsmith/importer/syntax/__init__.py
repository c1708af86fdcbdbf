"""C and C++ as it is written: tokens, macros, statements, constants and enums."""
