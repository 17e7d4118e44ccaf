"""Planners for the sum of costs."""
