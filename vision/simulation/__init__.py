"""A small crowd simulator with exact truth, for tests, the demo and a share of training."""
