import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial import KDTree

from vision.arrays import Floats


def matched_points(found_xy: Floats, true_xy: Floats, reach_px: Floats) -> int:
    """The most true points that can each have a found point of their own within their reach."""
    if not len(found_xy) or not len(true_xy):
        return 0
    near = KDTree(found_xy).query_ball_point(true_xy, reach_px)
    columns, starts = np.concatenate(near).astype(int), np.cumsum([0, *map(len, near)])
    pairs = csr_array((np.ones(len(columns)), columns, starts), (len(true_xy), len(found_xy)))
    return int((maximum_bipartite_matching(pairs, perm_type="column") >= 0).sum())
