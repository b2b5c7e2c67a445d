"""What the OpenAPI description says about signing in and about roles."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema

from accounts.roles import EVERYONE, api_roles


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "accounts.authentication.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        roles = api_roles(self.view, self.method)
        who = "any" if set(roles) == set(EVERYONE) else ", ".join(role.label for role in roles)
        return f"{super().get_description()}\n\nRoles: {who}.".lstrip()
