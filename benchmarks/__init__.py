"""Speed beside the peers, each as a ratio in one run: `python -m benchmarks --help`."""
