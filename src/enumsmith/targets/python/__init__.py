"""Python modules that mirror the enums."""
