"""The forms of hand-written table that can be read."""
