"""Starts a schema from the code that a project already has."""
