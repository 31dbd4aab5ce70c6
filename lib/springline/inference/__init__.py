"""Sampling, regression and Sobol indices, on any callable or table."""
