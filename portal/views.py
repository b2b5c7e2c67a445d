from django.http import HttpResponse
from django.shortcuts import render

from accounts.guards import SignedInRequest, roles_required
from accounts.roles import EVERYONE


@roles_required(*EVERYONE)
def home(request: SignedInRequest) -> HttpResponse:
    return render(request, "base.html")


@roles_required(*EVERYONE)
def api_page(request: SignedInRequest) -> HttpResponse:
    return render(request, "portal/api.html")
