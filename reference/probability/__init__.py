"""Distributions, moments and densities."""
