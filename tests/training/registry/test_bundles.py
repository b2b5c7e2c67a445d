import hashlib
import json
import zipfile
from io import BytesIO

import onnx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from onnx import helper

from tests.training.registry.making import evaluate, graph_counting, make_dataset, make_model, write_model
from training.registry import bundles
from training.registry.catalogue import model_named
from training.registry.models import Model
from training.registry.trial import try_model
from vision.errors import BadInput
from vision.starter.models import STARTERS

GRAPH = "model/crowdnet.onnx"


@pytest.fixture
def files(ml):
    """Those of a good bundle, by name."""
    parent = make_model("parent", parents=[model_named("starter")], trained_on=[0])
    model = make_model("Gate/Süd", 26, parents=[parent], trained_on=[1], parameters={"steps": 5})
    reply = ml.get(f"/api/models/{model.pk}/bundle/")
    with zipfile.ZipFile(BytesIO(reply.getvalue())) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


def zipped(files):
    out = BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files.items():
            bundle.writestr(name, content)
    return out.getvalue()


def stating(files, /, **changes):
    return files | {"manifest.json": json.dumps(json.loads(files["manifest.json"]) | changes)}


def listing(files, name, content):
    """With one more file, or other content, and its right checksum."""
    listed = json.loads(files["manifest.json"])["files"] | {name: hashlib.sha256(content).hexdigest()}
    return stating(files | {f"model/{name}": content}, files=listed)


def send(client, content):
    return client.post("/api/models/", {"file": SimpleUploadedFile("gate.zip", content)})


def test_a_bundle_carries_the_model_with_its_lineage_terms_and_what_it_trained_on(ml, run_jobs, files):
    repacked = {f"gate/{name}": content for name, content in files.items()} | {"__MACOSX/._gate": b""}
    assert send(ml, zipped(repacked)).status_code == 202
    [job] = run_jobs()
    original, copy = model_named("Gate/Süd"), model_named("Gate/Süd-2")
    assert job.url == copy.get_absolute_url()
    assert (copy.origin, copy.created_by, copy.parameters) == ("uploaded", ml.user, {"steps": 5})
    assert (copy.version, copy.roles, copy.research_only) == (original.version, original.roles, True)
    assert [one["name"] for one in copy.foreign_ancestors] == ["parent", "starter"]
    [evaluation] = evaluate(run_jobs, [copy], make_dataset(tests=range(3)))
    assert (evaluation.flagged, round(evaluation.values["mae"])) == (2, 4)


def test_a_bad_bundle_is_refused_with_advice_and_changes_nothing(ml, run_jobs, files, media_root):
    whole, before = zipped(files), (Model.objects.count(), set(media_root.rglob("*.*")))
    cases = [
        (b"weights", "not a whole zip"),
        (whole[: len(whole) // 2], "cut short"),
        ({GRAPH: files[GRAPH]}, "has no manifest.json"),
        (files | {"manifest.json": b"{"}, "manifest is not JSON"),
        (files | {"manifest.json": b"[]"}, "another program"),
        (stating(files, name=""), "has a bad “name”"),
        (stating(files, facts={"loss": float("nan")}), "manifest is not JSON"),
        (stating(files, format_version=2), "Upgrade this CrowdLens"),
        (stating(files, kind="os:system"), "kind of model that this release lacks"),
        ({name: content for name, content in files.items() if name != GRAPH}, "crowdnet.onnx is missing"),
        (files | {"model/run.py": b""}, "does not list: model/run.py"),
        (listing(files, "weights.pkl", b""), "has only .json"),
        (listing(files, "../../escape.json", b"{}"), "path outside itself"),
        (listing(files, "model.json/inner.json", b"{}"), "as a file and as a folder"),
        (files | {GRAPH: files[GRAPH] + b"\0"}, "does not match its checksum"),
        (listing(files, "model.json", b"{}"), "does not run as a model of the kind crowdnet"),
    ]
    for bundle, cause in cases:
        reply = send(ml, bundle if isinstance(bundle, bytes) else zipped(bundle))
        message = run_jobs()[0].message if reply.status_code == 202 else reply.json()["detail"]
        assert cause in message
        assert "Download the model again" in message or "Upgrade" in message
    assert (Model.objects.count(), set(media_root.rglob("*.*"))) == before


def test_the_command_takes_a_bundle_whose_manifest_was_saved_by_notepad(files, tmp_path, capsys):
    path = tmp_path / "model one.ZIP"
    path.write_bytes(zipped(files | {"manifest.json": files["manifest.json"].decode().encode("utf-8-sig")}))
    call_command("import_model", path, "--json")
    assert json.loads(capsys.readouterr().out)["model"] == "Gate/Süd-2"
    assert path.exists()


def test_limits_are_checked_before_anything_is_unpacked(ml, files, monkeypatch):
    monkeypatch.setattr(bundles, "MAX_UNPACKED_BYTES", 2 * 10**6)
    monkeypatch.setattr(bundles, "MAX_BUNDLE_BYTES", 10**6)
    assert "limit of 2 MB" in send(ml, zipped(listing(files, "zeros.json", bytes(3 * 10**6)))).text
    assert "limit of 1 MB" in send(ml, bytes(10**6 + 1)).text


def outside(tensor):
    tensor.ClearField("raw_data")
    tensor.data_location = onnx.TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="other.bin")


def in_a_branch(model):
    branch = graph_counting(1).graph
    outside(branch.initializer[0])
    model.graph.node.append(helper.make_node("If", ["x"], ["y"], then_branch=branch, else_branch=branch))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: outside(model.graph.initializer[0]), "data outside itself"),
        (in_a_branch, "data outside itself"),
        (lambda model: model.graph.node.add(op_type="Run", domain="custom"), "not allowed"),
        (lambda model: model.graph.node.add(op_type="EPContext", domain="com.microsoft"), "not allowed"),
        (lambda model: model.CopyFrom(graph_counting(float("nan"))), "does not run|not a number"),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_graph_that_reaches_outside_or_cannot_count_is_refused(tmp_path, change, cause):
    write_model(tmp_path)
    change(model := graph_counting(30))
    (tmp_path / "crowdnet.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(BadInput, match=cause):
        try_model("crowdnet", tmp_path)


@pytest.mark.parametrize("name", ["crowdnet.onnx", "crowdnet.safetensors"])
def test_a_file_must_be_what_its_name_says(tmp_path, name):
    write_model(tmp_path)
    (tmp_path / name).write_bytes(b"\x80\x04a pickle")
    with pytest.raises(BadInput, match=f"{name} is not a"):
        try_model("crowdnet", tmp_path)


@pytest.mark.parametrize("starter", dict.fromkeys(STARTERS.values()), ids=lambda starter: starter.name)
def test_every_starter_passes_the_trial(starter):
    try_model(starter.kind, starter.folder)
