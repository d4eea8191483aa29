"""Classifiers and projections built from class means and covariances."""
