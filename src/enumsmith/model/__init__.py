"""A schema, resolved and checked. Every part knows its place in the file."""
