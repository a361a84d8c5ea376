"""The tables and plots of `pit bench`."""
