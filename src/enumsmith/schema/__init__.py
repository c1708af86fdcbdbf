"""YAML to model, and the checks that hold for every language."""
