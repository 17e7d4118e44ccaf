"""The abstract classes that plugins implement. None imports torch, except for typing."""
