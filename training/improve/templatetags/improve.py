from django import template

from training.improve.accuracy import accuracy_of

register = template.Library()
register.simple_tag(accuracy_of)


@register.filter
def signed(value: float) -> str:
    return f"{round(value, 1) or 0:+,.1f}".replace("-", "\N{MINUS SIGN}")
