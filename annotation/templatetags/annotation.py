from django import template

from vision.labels import Labels, boxes_of

register = template.Library()


@register.filter
def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


@register.filter
def outline(labels: Labels, mark: str) -> str:
    """An SVG path of the boxes of one part, the head points, or the ignored regions."""
    if mark == "point":
        return "".join("M{} {}h0".format(*xy) for person in labels["people"] if (xy := person["point"]))
    boxes = (
        labels["ignored"] if mark == "ignored" else [box for _, part, box in boxes_of(labels) if part == mark]
    )
    return "".join(f"M{x1} {y1}H{x2}V{y2}H{x1}Z" for x1, y1, x2, y2 in boxes)
