from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.views import LoginView
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import forms, links, people, tokens
from accounts.guards import SignedInRequest, public, roles_required
from accounts.models import AuditEntry, User
from accounts.roles import EVERYONE, Role
from vision.errors import BadInput


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = forms.SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(needs_administrator=people.needs_administrator(), **context)


@public
@never_cache
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find(secret)
    if link is None:
        return render(request, "accounts/link_expired.html", status=410)
    form_class = forms.PasswordForm if link.user else forms.FirstAdministratorForm
    form = form_class(link.user, request.POST or None)
    if form.is_valid():
        del form.cleaned_data["again"]
        person = links.redeem(link, **form.cleaned_data)
        login(request, person, backend="django.contrib.auth.backends.ModelBackend")
        return redirect("home")
    return render(request, "accounts/link.html", {"form": form, "person": link.user})


@roles_required(*EVERYONE)
@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    form, secret = forms.TokenForm(request.POST or None), None
    if form.is_valid():
        _token, secret = tokens.create_token(request.user, form.cleaned_data["name"])
        form = forms.TokenForm()
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.all()}
    return render(request, "accounts/account.html", context)


@roles_required(*EVERYONE)
def change_password(request: SignedInRequest) -> HttpResponse:
    form = forms.ChangePasswordForm(request.user, request.POST or None)
    if form.is_valid():
        people.set_password(request.user, form.cleaned_data["password"])
        update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed, and you are signed out everywhere else.")
        return redirect("accounts:account")
    return render(request, "accounts/password.html", {"form": form})


@roles_required(*EVERYONE)
@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=pk)
    tokens.revoke_token(token)
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("accounts:account")


@roles_required(Role.ADMIN)
@require_safe
def list_people(request: SignedInRequest) -> HttpResponse:
    page = Paginator(User.objects.all(), 100).get_page(request.GET.get("page"))
    return render(request, "accounts/people.html", {"page": page})


@roles_required(Role.ADMIN)
@never_cache
def invite(request: SignedInRequest) -> HttpResponse:
    form = forms.InvitationForm(request.POST or None)
    if form.is_valid():
        return _show_new_link(request, people.add_person(**form.cleaned_data, by=request.user))
    return render(request, "accounts/invite.html", {"form": form})


@roles_required(Role.ADMIN)
def edit_person(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    form = forms.PersonForm(request.POST or None, initial={"name": person.name, "roles": person.roles})
    if form.is_valid():
        try:
            people.change_person(person, by=request.user, **form.cleaned_data)
        except BadInput as error:
            form.add_error("roles", str(error))
        else:
            messages.success(request, f"Saved {person}.")
            stepped_down = person == request.user and not person.has_role(Role.ADMIN)
            return redirect("home" if stepped_down else "accounts:people")
    return render(request, "accounts/person.html", {"form": form, "person": person})


@roles_required(Role.ADMIN)
@require_POST
@never_cache
def new_link(request: SignedInRequest, pk: int) -> HttpResponse:
    return _show_new_link(request, get_object_or_404(User, pk=pk))


@roles_required(Role.ADMIN)
@require_POST
def deactivate(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    try:
        people.set_active(person, False, by=request.user)
    except BadInput as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{person} is signed out, and their tokens and links no longer work.")
    return redirect("accounts:person", pk)


@roles_required(Role.ADMIN)
@require_POST
@never_cache
def reactivate(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    people.set_active(person, True, by=request.user)
    return _show_new_link(request, person)


@roles_required(Role.ADMIN)
@require_safe
def audit_log(request: SignedInRequest) -> HttpResponse:
    search = request.GET.get("search", "").strip()
    page = Paginator(AuditEntry.objects.matching(search), 50).get_page(request.GET.get("page"))
    return render(request, "accounts/audit.html", {"page": page, "search": search})


def _show_new_link(request: SignedInRequest, person: User) -> HttpResponse:
    link = links.issue(person, by=request.user)
    context = {
        "person": person,
        "url": request.build_absolute_uri(link.path),
        "expires_at": link.expires_at,
        "is_local": split_domain_port(request.get_host())[0] in ("localhost", "127.0.0.1", "[::1]"),
    }
    return render(request, "accounts/link_issued.html", context)
