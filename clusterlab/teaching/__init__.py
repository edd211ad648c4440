"""The instructor's tools. They need the `teach` extra."""
