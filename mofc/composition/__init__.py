"""Finding plugins, and naming their parts in recipes."""
