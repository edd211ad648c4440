"""Methods that start from seeds: a few points whose class is known."""
