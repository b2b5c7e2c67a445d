from typing import Any

from django import template

from accounts.models import User
from inference.models import Incident
from review.alerts.models import Destination
from review.alerts.roles import ACKNOWLEDGE

register = template.Library()


@register.simple_tag
def failing_destinations(user: User) -> list[Destination]:
    return list(Destination.objects.visible_to(user).failing())


@register.simple_tag
def alerts_of(incident: Incident, user: User) -> dict[str, Any]:
    acknowledgements = list(incident.acknowledgements.select_related("by"))
    answered = any(one.severity == incident.severity for one in acknowledgements)
    return {
        "alerts": incident.alerts.select_related("delivery").defer("delivery__message").order_by("pk"),
        "acknowledgements": acknowledgements,
        "may_acknowledge": not answered and user.has_role(*ACKNOWLEDGE),
    }
