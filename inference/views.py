from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.guards import SignedInRequest, roles_required
from footage.models import Camera
from footage.roles import MANAGE
from inference.findings import levels_of
from inference.kinds import DETECTED, Kind, Level
from inference.sensitivity import LISTED, PREVIEW_DAYS, preview, set_levels
from vision.errors import BadInput

SPANS_DAYS = ("1", str(PREVIEW_DAYS), "30")
MEANINGS = {
    Kind.DISPERSAL: "A calm crowd starts to run.",
    Kind.FIGHT: "People move as they do in a fight.",
    Kind.CROWDING: "A zone stays over its limit.",
    Kind.CROWDING_AHEAD: "A zone is filling, and will reach its limit.",
    Kind.UNUSUAL_CROWD: "Far more people than this camera usually sees.",
    Kind.STANDSTILL: "A dense crowd stops moving.",
    Kind.FAULT: "Frozen, black, covered, moved or without signal.",
}


@roles_required(*MANAGE)
def sensitivity(request: SignedInRequest, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera.objects.visible_to(request.user).select_related("site"), pk=pk)
    if request.method == "POST":
        chosen = {kind.value: request.POST[kind] for kind in DETECTED if kind in request.POST}
        try:
            set_levels(camera, chosen, request.user)
        except BadInput as error:
            messages.error(request, str(error))
        else:
            messages.success(request, "Saved. Past footage follows in a moment.")
        return redirect(request.get_full_path())
    days = request.GET["days"] if request.GET.get("days") in SPANS_DAYS else str(PREVIEW_DAYS)
    past, levels = preview(camera, int(days)), levels_of(camera)
    kind, level = request.GET.get("kind", ""), request.GET.get("level", "")
    listed = past.raised.get(kind, {}).get(level, [])
    context = {
        "camera": camera,
        "days": days,
        "spans": SPANS_DAYS,
        "past": past,
        "levels": Level.labels,
        "rows": [(one, MEANINGS[one], levels[one], past.raised[one].items()) for one in DETECTED],
        "listed": listed[:LISTED],
        "unlisted": len(listed[LISTED:]),
    }
    return render(request, "inference/sensitivity.html", context)
