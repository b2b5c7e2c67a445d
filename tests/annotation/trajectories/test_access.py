CURATORS = "lead ml"
TABLE = {
    "trajectories:dataset": {"GET": CURATORS},
    "trajectories:api_list": {"GET": CURATORS},
    "trajectories:api_picture": {"GET": CURATORS},
    "trajectories:api_mark": {"POST": CURATORS},
    "trajectories:api_collect": {"POST": "ml"},
    "trajectories:api_mark_by_line": {"POST": "ml"},
}


def test_access(check_access, dataset, walked):
    walked(0.1, 0.9)
    check_access(TABLE, {name: {"pk": dataset.pk} for name in TABLE})
