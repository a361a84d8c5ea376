"""Tests that need only means and covariances: Fisher z, copula and mixed."""
