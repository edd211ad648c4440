"""Classifiers written out in NumPy, derivatives included. They work without torch."""
