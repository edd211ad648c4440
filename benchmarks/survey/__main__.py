import sys

from . import cold, estimators, labs

PARTS = {"estimators": estimators, "labs": labs, "cold": cold}

for name in sys.argv[1:2] or PARTS:
    PARTS[name].main(sys.argv[2:])
