"""Findings about hand-written tables that have drifted."""
