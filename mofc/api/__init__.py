"""What users call: each function composes the layers below it into one task."""
