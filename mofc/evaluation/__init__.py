"""Judging plans and solvers: the same code for planners and policies."""
