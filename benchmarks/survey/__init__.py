"""Everything at classroom size and at ten times that, on points that nothing was tuned to.

    python -m benchmarks.survey                 all three parts
    python -m benchmarks.survey estimators      or labs, or cold; then any names, such as HAC

The points are `make_blobs` with 4 centres. Each part's module gives its settings.
"""

SIZES = (500, 5000)
