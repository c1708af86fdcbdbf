"""What the reader found, to a schema that is proved to say the same."""
