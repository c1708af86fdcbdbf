"""Lists in the user's own files: those that are only checked, and those that are written."""
