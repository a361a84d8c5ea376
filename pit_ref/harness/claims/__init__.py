"""One module for each statement of the papers. Each lists its `CLAIMS`."""
