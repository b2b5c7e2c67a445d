"""Finding, renaming and deleting models."""

from django.db import transaction
from django.db.models import ProtectedError, Q, QuerySet

from accounts.audit import record
from accounts.models import User
from footage.names import name_key
from jobs.models import Job
from training.registry.files import remove_folder
from training.registry.models import Activation, Model
from training.registry.names import check_name, free_name
from training.registry.starters import install_starters
from training.registry.testsets import discard_if_unused
from training.snapshots.models import Snapshot
from vision.errors import BadInput

__all__ = ["all_models", "delete_model", "edit_model", "free_name", "model_named", "of_role", "why_kept"]


def all_models() -> QuerySet[Model]:
    """The newest first, and then the starters."""
    install_starters()
    return Model.objects.alias(built_in=Q(origin=Model.Origin.STARTER)).order_by("built_in", "-id")


def of_role(models: QuerySet[Model], role: str) -> QuerySet[Model]:
    return models.filter(roles__icontains=f'"{role}"')  # SQLite cannot look inside a JSON list.


def model_named(name: str) -> Model:
    if model := all_models().filter(key=name_key(name)).first():
        return model
    known = ", ".join(Model.objects.values_list("name", flat=True)[:20])
    raise BadInput(f"There is no model named {name!r}. The models are: {known}.")


@transaction.atomic
def edit_model(model: Model, name: str, description: str, by: User | None) -> None:
    if model.is_starter and name != model.name:
        raise BadInput("A starter cannot be renamed.")
    if name_key(name) != model.key:
        check_name(name)
    former = model.name
    model.name, model.description = name, description
    model.save(update_fields=["name", "key", "description"])
    model.activations.update(model_name=model.name)
    record(by, "edited model", model, **({} if former == model.name else {"was": former}))


def why_kept(model: Model) -> str:
    """What stops a model from being deleted, if anything does."""
    if model.is_starter:
        return "A starter is part of the product, and cannot be deleted."
    if model.activations.filter(state=Activation.State.CURRENT).exists():
        return f"{model} is in use. Activate another model or roll back, and then delete it."
    if children := list(model.children.values_list("name", flat=True)[:5]):
        return f"Other models were made from {model}. Delete them first: {', '.join(children)}."
    for job in Job.objects.unfinished().filter(args__has_key="models"):
        if model.pk in job.args["models"]:
            return f"A job is using {model}: {job}. Wait for it, or cancel it."
    return ""


@transaction.atomic
def delete_model(model: Model, by: User | None) -> None:
    if reason := why_kept(model):
        raise BadInput(reason)
    record(by, "deleted model", model, kind=model.kind, version=model.version)
    model.activations.filter(state=Activation.State.REPLACED).update(state=Activation.State.DELETED)
    snapshots = list(Snapshot.objects.filter(evaluations__model=model).distinct())
    try:
        model.delete()
    except ProtectedError as error:
        user = next(iter(error.protected_objects))
        raise BadInput(f"{model} is needed by the {user._meta.verbose_name} “{user}”.") from error
    for snapshot in snapshots:
        discard_if_unused(snapshot)
    transaction.on_commit(lambda: remove_folder(model.folder))
