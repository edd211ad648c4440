"""Every lab that is a film, as the call that shows it. The tests of common habits run them all."""

LABS = [
    "dbscan()",
    "dbscan_steps()",
    "kmeans()",
    "constraints()",
    "cop_steps()",
    "s3c2()",
    "labnet()",
    "seeds()",
    "seed_steps()",
    "factorisation()",
    "parts()",
    "unit_ball()",
    "scores()",
    "hac()",
    "sting()",
]
