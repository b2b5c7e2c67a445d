from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.utils.html import format_html

from accounts.models import NAME_LENGTH, Token, User
from accounts.people import free_username
from accounts.roles import DUTIES, Role
from vision.errors import BadInput

ROLE_CHOICES = [
    (role.value, format_html('{} <span class="help">{}</span>', role.label, DUTIES[role])) for role in Role
]


def password_field(label: str, autocomplete: str = "new-password", help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, help_text=help_text)


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That sign-in name and password do not match.",
    }


class FullNameForm(forms.Form):
    name = forms.CharField(label="Full name (optional)", max_length=NAME_LENGTH, required=False)


class NamesForm(FullNameForm):
    username = forms.CharField(
        label="Sign-in name",
        max_length=NAME_LENGTH,
        help_text="A short name or an email address, in any case.",
    )
    field_order = ["username"]

    def clean_username(self) -> str:
        try:
            return free_username(self.cleaned_data["username"])
        except BadInput as error:
            raise forms.ValidationError(str(error)) from error


class PersonForm(FullNameForm):
    roles = forms.MultipleChoiceField(
        choices=ROLE_CHOICES,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one role."},
    )


class InvitationForm(PersonForm, NamesForm):
    pass


class PasswordForm(forms.Form):
    password = password_field("New password", help_text="At least 10 characters, and not a common one.")
    again = password_field("The same again")

    def __init__(self, person: User | None, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.person = person

    def clean_password(self) -> str:
        person = self.person or User(username=self.cleaned_data.get("username", ""))
        validate_password(self.cleaned_data["password"], person)
        return self.cleaned_data["password"]

    def clean_again(self) -> str:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")
        return self.cleaned_data["again"]


class FirstAdministratorForm(PasswordForm, NamesForm):
    pass


class ChangePasswordForm(PasswordForm):
    current = password_field("Current password", autocomplete="current-password")
    field_order = ["current"]

    def clean_current(self) -> str:
        if not (self.person and self.person.check_password(self.cleaned_data["current"])):
            raise forms.ValidationError("That is not your current password.")
        return self.cleaned_data["current"]


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": "What is the new token for?"}
