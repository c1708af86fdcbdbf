"""Reads hand-written C and C++ tables into rows, each with its enum, for `audit` and `import`."""
