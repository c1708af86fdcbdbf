"""The forms of hand-written table that can be read. One module each gives rows of cells."""
