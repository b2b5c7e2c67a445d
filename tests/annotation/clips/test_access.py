from annotation.clips.models import ClipImport

CURATORS, LABELLERS, BOTH = "lead ml", "annotator lead", "annotator lead ml"
READ, CHANGE, DO = (dict.fromkeys(methods.split(), CURATORS) for methods in ("GET", "GET POST", "POST"))
PLAIN = {"clips:start": {"POST": LABELLERS}, "clips:api_next": {"POST": LABELLERS}}
OF_DATASET = {
    "clips:dataset": CHANGE,
    "clips:cut": CHANGE,
    "clips:new_import": READ,
    "clips:api_clips": CHANGE,
    "clips:api_change": DO,
    "clips:api_imports": CHANGE,
}
OF_CLIP = {
    "clips:clip": {"GET": BOTH},
    "clips:api_clip": {"GET": BOTH, "PATCH": BOTH, "DELETE": CURATORS},
    "clips:api_video": {"GET": BOTH},
    "clips:api_picture": {"GET": BOTH},
}
OF_IMPORT = {
    "clips:import": CHANGE,
    "clips:api_import": READ,
    "clips:api_import_files": {"PUT": CURATORS, "DELETE": CURATORS},
    "clips:api_import_start": DO,
}
TABLE = PLAIN | OF_DATASET | OF_CLIP | OF_IMPORT


def test_access(check_access, dataset, imported):
    rows = [
        (OF_DATASET, dataset),
        (OF_CLIP, imported("fight/a.mp4")[0]),
        (OF_IMPORT, ClipImport.objects.get()),
    ]
    check_access(TABLE, {name: {"pk": row.pk} for names, row in rows for name in names})
