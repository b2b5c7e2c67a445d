"""The improved MCNN of the crowd-clustering paper."""
