"""Planners for time and formation."""
