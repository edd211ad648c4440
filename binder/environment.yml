name: clusterlab
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  # pip's own torch for Linux would bring 3 GB of CUDA.
  - pytorch-cpu>=2.6
  - pip:
      - jupyterlab>=4.7,<4.8
      - ipykernel>=7.4
