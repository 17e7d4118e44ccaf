"""The parts that the planners' searches share."""
