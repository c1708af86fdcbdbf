"""What the reader found, to a schema and the edits that put it to use."""
