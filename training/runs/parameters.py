"""A kind's typed parameters, described for forms and the API, and read from what people type."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal, get_args, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from vision.errors import BadInput
from vision.kinds.kind import FileChoice, Kind, ModelChoice

BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below", "multiple_of": "a multiple of"}
NOUNS = {"bool": "true or false", "int": "a whole number", "float": "a number"}


@dataclass(frozen=True)
class Parameter:
    name: str
    title: str
    help: str
    type: str  # bool, int, float, str, choice, model or file
    default: Any
    bounds: Mapping[str, float]
    choices: tuple[Any, ...]
    model: ModelChoice | None
    file: FileChoice | None

    @property
    def limits(self) -> str:
        return " and ".join(f"{BOUNDS[key]} {bound:,}" for key, bound in self.bounds.items())

    @property
    def expected(self) -> str:
        if self.choices:
            return f"one of {', '.join(map(str, self.choices))}"
        return ", ".join(filter(None, [NOUNS.get(self.type, "text"), self.limits]))


def parameters_of(kind: Kind[Any]) -> dict[str, Parameter]:
    return {name: _describe(name, field) for name, field in kind.parameters.model_fields.items()}


def as_key(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").split())


def preset_named(kind: Kind[Any], name: str) -> str:
    """Its name as the kind spells it."""
    presets = {as_key(preset): preset for preset in ("", *kind.presets)}
    if as_key(name) not in presets:
        known = f"Its presets are: {', '.join(kind.presets)}." if kind.presets else "It has none."
        raise BadInput(f"{kind.title} has no preset {name!r}. {known}")
    return presets[as_key(name)]


def starting_values(kind: Kind[Any], preset: str) -> dict[str, Any]:
    defaults = {name: parameter.default for name, parameter in parameters_of(kind).items()}
    return defaults | dict(kind.presets[preset].values if preset else {})


def parameter_named(kind: Kind[Any], name: str) -> Parameter:
    known = parameters_of(kind)
    if as_key(name) not in known:
        guesses = get_close_matches(as_key(name), known, n=1)
        advice = f"Did you mean {guesses[0]}?" if guesses else f"It has: {', '.join(known)}."
        raise BadInput(f"{kind.title} has no parameter {name!r}. {advice}")
    return known[as_key(name)]


def validated(kind: Kind[Any], preset: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter's value: the one given, else the preset's, else its default."""
    values = starting_values(kind, preset)
    for name, value in given.items():
        parameter = parameter_named(kind, name)
        values[parameter.name] = _read(parameter, value)
    try:
        return dict(kind.parameters(**values).model_dump())
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"] or first["type"] == "value_error":
            raise BadInput(first["msg"].removeprefix("Value error, ")) from None
        parameter = parameter_named(kind, str(first["loc"][0]))
        typed = str(given.get(parameter.name, first["input"]))[:40]
        raise BadInput(f"{parameter.name} cannot be {typed!r}. It must be {parameter.expected}.") from None


def _read(parameter: Parameter, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    value = value.strip()
    if parameter.choices:
        return {as_key(str(choice)): choice for choice in parameter.choices}.get(as_key(value), value)
    if parameter.type == "int" and "e" in value.lower():
        try:
            return float(value)
        except ValueError:
            return value
    return value


def _describe(name: str, field: FieldInfo) -> Parameter:
    model = next((mark for mark in field.metadata if isinstance(mark, ModelChoice)), None)
    file = next((mark for mark in field.metadata if isinstance(mark, FileChoice)), None)
    choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    plain = getattr(field.annotation, "__name__", "str")
    return Parameter(
        name=name,
        title=field.title or name.replace("_", " ").capitalize(),
        help=" ".join((field.description or "").split()),
        type="model" if model else "file" if file else "choice" if choices else plain,
        default=field.default,
        bounds={key: getattr(mark, key) for key in BOUNDS for mark in field.metadata if hasattr(mark, key)},
        choices=choices,
        model=model,
        file=file,
    )
