from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.guards import SignedInRequest, roles_required
from footage.models import Camera
from inference.kinds import Kind
from inference.models import Incident
from review.alerts import destinations
from review.alerts.acknowledging import acknowledge, unacknowledged
from review.alerts.forms import DestinationForm
from review.alerts.models import Alert, Destination
from review.alerts.roles import ACKNOWLEDGE, FOLLOW, SET_ADDRESSES
from vision.errors import BadInput

ALERTS_A_PAGE, OPEN_SHOWN = 25, 10


@roles_required(*FOLLOW)
def index(request: SignedInRequest) -> HttpResponse:
    rows = list(Destination.objects.visible_to(request.user).for_listing())
    alerts = Alert.objects.visible_to(request.user).select_related("incident__camera", "delivery")
    waiting = unacknowledged(request.user).select_related("camera__site")
    context = {
        "destinations": [(row, [Kind(kind).label for kind in row.kinds]) for row in rows],
        "page": Paginator(alerts.defer("delivery__message"), ALERTS_A_PAGE).get_page(request.GET.get("page")),
        "open": Paginator(waiting, OPEN_SHOWN).get_page(1),
        "may_set": request.user.has_role(*SET_ADDRESSES),
        "may_acknowledge": request.user.has_role(*ACKNOWLEDGE),
    }
    return render(request, "alerts/index.html", context)


@roles_required(*SET_ADDRESSES)
@never_cache
def edit_destination(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    new = Destination(channel=Destination.Channel.APPRISE, portal_url=request.build_absolute_uri("/")[:-1])
    destination = _destination(request, pk) if pk else new
    form = DestinationForm(request.POST or None, destination, Camera.objects.visible_to(request.user))
    if form.is_valid():
        had_secret = bool(destination.secret)
        try:
            destinations.save_destination(destination, request.user, **form.cleaned_data)
        except BadInput as error:
            form.add_error(None, str(error))
        else:
            if destination.secret and not had_secret:
                return render(request, "alerts/secret.html", {"destination": destination})
            messages.success(request, f"“{destination}” is saved. Send it a test to be sure that it works.")
            return redirect("alerts:index")
    return render(request, "alerts/destination.html", {"form": form, "destination": destination})


@roles_required(*SET_ADDRESSES)
@require_POST
def send_test(request: SignedInRequest, pk: int) -> HttpResponse:
    destination = _destination(request, pk)
    try:
        destinations.send_test(destination, request.user)
        messages.success(request, f"“{destination}” took the test message.")
    except BadInput as error:
        messages.error(request, f"The test failed: {error}")
    return redirect("alerts:index")


@roles_required(*SET_ADDRESSES)
@require_POST
@never_cache
def renew_secret(request: SignedInRequest, pk: int) -> HttpResponse:
    destination = _destination(request, pk)
    destinations.renew_secret(destination, request.user)
    return render(request, "alerts/secret.html", {"destination": destination})


@roles_required(*SET_ADDRESSES)
@require_POST
def delete_destination(request: SignedInRequest, pk: int) -> HttpResponse:
    destination = _destination(request, pk)
    destinations.delete_destination(destination, request.user)
    messages.success(request, f"“{destination}” is deleted.")
    return redirect("alerts:index")


@roles_required(*ACKNOWLEDGE)
@require_POST
def acknowledge_incident(request: SignedInRequest, pk: int) -> HttpResponse:
    acknowledge(get_object_or_404(Incident.objects.visible_to(request.user), pk=pk), request.user)
    return redirect("alerts:index") if "stay" in request.POST else redirect("incidents:detail", pk)


def _destination(request: SignedInRequest, pk: int) -> Destination:
    return get_object_or_404(Destination.objects.visible_to(request.user), pk=pk)
