# Binder offers Python up to 3.14, so postBuild makes an environment of its own.
name: clusterlab
channels:
  - conda-forge
dependencies:
  - uv
