"""Aggregate channel features and boosted trees (Dollár et al. 2014), one detector for each part."""
