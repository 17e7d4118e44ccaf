"""Drives any Actor in an Environment."""
