import json

import pytest
from django.core.management import call_command

from annotation.models import Dataset, Frame
from tests.training.registry.making import evaluate, make_dataset, make_model
from training.registry.comparing import score_lines
from training.registry.models import Evaluation
from training.snapshots.models import Snapshot
from vision.errors import BadInput

pytestmark = pytest.mark.django_db


@pytest.fixture
def command(capsys):
    def run(*arguments):
        call_command("evaluate", *arguments)
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in arguments else out

    return run


@pytest.mark.parametrize(
    ("tests", "trained_on", "options", "test_set", "items", "flagged"),
    [
        ([2, 3], [], [], "the test split of Platform", 2, []),
        ([2, 3], [0, 3], [], "the test split of Platform", 2, ["3.png"]),
        ([2, 3], [3], ["--unseen"], "the test split of Platform, less the 1 that Steady trained on", 1, []),
        ([2, 3], [0], ["--whole"], "all of Platform", 4, ["0.png"]),
        ([], [], [], "all of Platform", 4, []),
        ([], [0, 1, 2], [], "all of Platform, less the 3 that Steady trained on", 1, []),
        ([], range(4), [], "all of Platform", 4, ["0.png", "1.png", "2.png", "3.png"]),
    ],
)
def test_the_command_says_what_it_scored(command, tests, trained_on, options, test_set, items, flagged):
    make_dataset(numbers=range(4), tests=tests)
    make_model("Steady", 26, trained_on=trained_on)
    result = command(" steady", "--dataset", "PLATFORM", "--json", *options)
    assert (result["test_set"], result["items"], result["flagged"]) == (test_set, items, len(flagged))
    assert [item["name"] for item in result["flagged_items"]] == flagged
    assert result["scores"]["mae"] == pytest.approx(4, abs=0.01)
    assert result["scores"]["bias"] == pytest.approx(-4, abs=0.01)


def test_what_an_ancestor_trained_on_is_flagged_in_any_dataset(command):
    grandparent = make_model("first", trained_on=[1])
    make_model("third", parents=[make_model("second", parents=[grandparent], trained_on=[7])])
    make_dataset("Copy", tests=range(3))
    assert "trained on 1 of these, such as 1.png" in command("third", "--dataset", "Copy")


def test_scoring_again_leaves_one_evaluation_and_one_snapshot(command):
    make_dataset()
    make_model("steady")
    first, second = (command("steady", "--dataset", "Platform", "--json") for _ in range(2))
    assert first["id"] == second["id"]
    assert (Evaluation.objects.count(), Snapshot.objects.count()) == (1, 1)


def test_other_labels_on_the_same_frames_are_another_test_set(run_jobs):
    model = make_model("steady")
    sets = [make_dataset("One"), make_dataset("Copy"), make_dataset("Relabelled", crowd=25)]
    one, copy, relabelled = (evaluate(run_jobs, [model], dataset)[0].test_key for dataset in sets)
    assert one == copy != relabelled
    assert sorted(map(str, Snapshot.objects.all())) == ["Copy", "Relabelled"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nobody", "--dataset", "Platform"], "no model named 'nobody'. The models are: "),
        (["steady", "--dataset", "Missing"], "no dataset named “Missing”"),
        (["steady", "--dataset", "Empty"], "“Empty” has no accepted labels"),
        (["steady", "--dataset", "Clips"], "clips"),
        (["steady", "--dataset", "Platform", "--unseen"], "steady trained on all of it"),
    ],
)
def test_bad_input_names_its_cause(command, arguments, cause):
    make_model("steady", trained_on=range(3))
    make_dataset()
    Dataset.objects.create(name="Empty")
    Dataset.objects.create(name="Clips", holds="clips")
    with pytest.raises(BadInput, match=cause):
        command(*arguments)
    assert not Snapshot.objects.exists()


def test_a_flagged_model_is_not_ranked(run_jobs):
    models = [make_model("crammed", 30, trained_on=[0]), make_model("close", 28), make_model("far", 22)]
    evaluations = evaluate(run_jobs, models, make_dataset(tests=range(3)))
    [mae] = [line for line in score_lines(evaluations) if line.score["key"] == "mae"]
    assert [cell.is_best for cell in mae.cells] == [False, True, False]


def test_scores_on_different_test_sets_are_not_ranked(ml, run_jobs):
    [close] = evaluate(run_jobs, [make_model("close", 28)], make_dataset("One", [0]))
    [far] = evaluate(run_jobs, [make_model("far", 22)], make_dataset("Other", [1]))
    page = ml.get("/models/compare/", {"evaluation": [close.pk, far.pk]}).text
    assert "different test sets" in page
    assert "Best:" not in page


def test_the_api_compares_on_an_earlier_test_set_after_its_dataset_is_gone(ml, run_jobs):
    first, second, dataset = make_model("first", 28), make_model("second", 22, trained_on=[0]), make_dataset()
    [earlier] = evaluate(run_jobs, [first], dataset)
    frame = dataset.frames.first()
    assert frame.get_absolute_url() in ml.get(earlier.get_absolute_url()).text
    Frame.objects.all().delete()
    assert frame.get_absolute_url() not in ml.get(earlier.get_absolute_url()).text
    assert ml.get(f"/api/evaluations/{earlier.pk}/items/{frame.pk}/")["Content-Type"] == "image/png"

    asked = {"models": [first.pk, second.pk], "like": earlier.pk, "unseen": True}
    job = ml.post("/api/evaluations/", asked, format="json").json()
    run_jobs()
    made = ml.get("/api/evaluations/", {"job": job["id"]}).json()["results"]
    assert [(one["model"], one["items"], round(one["scores"]["mae"])) for one in made] == [
        ("second", 2, 8),
        ("first", 2, 2),
    ]
    assert made[0]["test_key"] == made[1]["test_key"] != earlier.test_key


def test_the_last_evaluation_takes_its_snapshot_with_it(ml, run_jobs):
    evaluations = evaluate(run_jobs, [make_model("one"), make_model("two", 22)], make_dataset(numbers=[0]))
    assert ml.delete(f"/api/evaluations/{evaluations[0].pk}/").status_code == 204
    assert Snapshot.objects.count() == 1
    assert ml.delete(f"/api/models/{evaluations[1].model_id}/").status_code == 204
    assert Snapshot.objects.count() == 0
