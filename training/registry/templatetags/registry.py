from typing import Any

from django import template

from training.registry import results, scores

register = template.Library()
register.filter("written", scores.written)
register.filter("cell", results.cell_text)
register.filter("amount", results.amount)


@register.filter
def fact(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


@register.filter
def spaced(key: str) -> str:
    return key.replace("_", " ")


@register.filter
def outlines(detail: dict[str, Any]) -> dict[str, str]:
    """A frame's marks as SVG paths. The boxes are of the largest part that is labelled, or else found."""
    true, found = detail["true"], detail["found"]
    part = next((name for side in (true, found) for name, boxes in side["boxes"].items() if boxes), "")
    return {
        "ignored": _boxes(detail["ignored"]),
        "true_boxes": _boxes(true["boxes"].get(part, [])),
        "found_boxes": _boxes(found["boxes"].get(part, [])),
        "true_heads": _points(true["heads"]),
        "found_heads": _points(found["heads"]),
    }


def _boxes(boxes: list[list[float]]) -> str:
    return "".join(f"M{x1} {y1}H{x2}V{y2}H{x1}Z" for x1, y1, x2, y2 in boxes)


def _points(points: list[list[float]]) -> str:
    return "".join(f"M{x} {y}h.01" for x, y in points)
