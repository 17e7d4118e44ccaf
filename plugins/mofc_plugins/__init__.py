"""The bundled plugins. They load by entry point, like anyone else's."""
