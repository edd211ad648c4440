"""A package, so that the browser and its event loop are closed before other tests run."""
