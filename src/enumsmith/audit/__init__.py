"""Reports hand-written tables, and other lists, that no longer match their enums."""
