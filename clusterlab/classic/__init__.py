"""Clustering from the points alone."""
