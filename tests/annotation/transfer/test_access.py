from annotation.transfer.models import Export, Import
from tests.annotation.labelling import labels, make_dataset

BOTH = "lead ml"
TABLE = {
    **{f"annotation:{name}": {"GET": BOTH} for name in ("import", "api_formats", "api_export_file")},
    **{f"annotation:api_import_{name}": {"GET": BOTH} for name in ("notes", "notes_csv")},
    **{f"annotation:api_import_{name}": {"POST": BOTH} for name in ("preview", "start")},
    **{
        f"annotation:{name}": {"GET": BOTH, "POST": BOTH}
        for name in ("import_detail", "export", "api_imports", "api_exports")
    },
    **{f"annotation:{name}": {"GET": BOTH, "DELETE": BOTH} for name in ("api_import", "api_export")},
    "annotation:api_import_chunk": {"PUT": BOTH},
}


def test_access(check_access):
    dataset = make_dataset(1, given=[labels(0)])
    row, export = (
        Import.objects.create(name="a.zip"),
        Export.objects.create(dataset=dataset, format="coco", file=""),
    )
    arguments = {name: {"pk": (export if "export" in name else row).pk} for name in TABLE}
    arguments |= {
        f"annotation:{name}": None for name in ("import", "api_formats", "api_imports", "api_exports")
    }
    check_access(TABLE, arguments | {"annotation:export": {"pk": dataset.pk}})
