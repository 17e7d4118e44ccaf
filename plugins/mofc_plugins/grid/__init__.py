"""The grid: its graph, distances, PIBT and the simulator, shared by the bundled plugins."""
