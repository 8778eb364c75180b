"""Builds documents and runs the real binary on them."""
