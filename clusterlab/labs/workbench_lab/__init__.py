"""The workbench: cluster your own data by answering questions about pairs of rows."""

# Only names, so that the command line can offer them without loading a single method.
METHODS = ("GuidedClustering", "COPKMeans", "PCKMeans", "MPCKMeans", "KMeans")
