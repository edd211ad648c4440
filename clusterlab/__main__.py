"""`python -m clusterlab`, for machines where the `clusterlab` command is not on the path or may not run."""

from .cli import main

if __name__ == "__main__":
    main()
