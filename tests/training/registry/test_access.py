from jobs.models import Job
from tests.training.registry.making import evaluate, make_dataset, make_model
from training.registry.activating import activate

READ, SEND = {"GET": "ml"}, {"POST": "ml"}
TABLE = {
    **dict.fromkeys(("list", "history", "waiting", "model", "compare", "evaluation"), READ),
    **dict.fromkeys(("upload", "edit", "delete", "activate", "reanalyse", "evaluate"), READ | SEND),
    **dict.fromkeys(("roll_back", "release", "delete_evaluation"), SEND),
    **dict.fromkeys(("api_active", "api_bundle", "api_activations", "api_item_file"), READ),
    **dict.fromkeys(("api_activate", "api_reanalyse", "api_release", "api_roll_back"), SEND),
    **dict.fromkeys(("api_models", "api_evaluations"), READ | SEND),
    "api_model": READ | {"PATCH": "ml", "DELETE": "ml"},
    "api_evaluation": READ | {"DELETE": "ml"},
}
TABLE = {f"registry:{name}": methods for name, methods in TABLE.items()}


def test_access(check_access, run_jobs, gate):
    model, dataset = make_model("steady"), make_dataset(numbers=[0])
    [evaluation] = evaluate(run_jobs, [model], dataset)
    [activation] = activate(model, ["counter"], gate, confirmed=True)
    subjects = {
        ("waiting",): Job.objects.get(),
        ("roll_back", "release", "api_roll_back"): activation,
        ("evaluation", "delete_evaluation", "api_evaluation"): evaluation,
        ("model", "edit", "delete", "activate", "reanalyse"): model,
        ("api_model", "api_bundle", "api_activate", "api_reanalyse"): model,
    }
    arguments = {f"registry:{name}": {"pk": row.pk} for names, row in subjects.items() for name in names}
    arguments["registry:api_item_file"] = {"pk": evaluation.pk, "item": dataset.frames.get().pk}
    check_access(TABLE, arguments)
