"""The measures of a patch. Each goes into an SVM of its own, whose file has its name."""

GLANCE = "glance"  # histograms of the coarse flow
FLOW = "flow"  # those, and histograms of the region's own flow
TRACKLETS = "tracklets"
DIFFERENCES = "differences"  # a network's embedding of the region's frame differences
SURROUNDINGS = "surroundings"  # the same of a wider box
OF_MOTION, OF_NETWORK = (GLANCE, FLOW, TRACKLETS), (DIFFERENCES, SURROUNDINGS)
