"""`GuidedClustering` and its parts. docs/guided.md explains how they fit together."""
