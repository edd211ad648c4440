"""Clustering guided by pairs or seeds."""
