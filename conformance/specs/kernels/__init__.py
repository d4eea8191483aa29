"""Feature maps, kernels and the classifiers that use them."""
