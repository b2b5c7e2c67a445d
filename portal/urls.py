from importlib import import_module
from importlib.util import find_spec

from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from portal import api, errors, views

urlpatterns: list[URLPattern | URLResolver] = [
    path("", views.home, name="home"),
    path("api/", views.api_page, name="api_page"),
    path("api/schema/", api.Description.as_view(), name="api_schema"),
]
for app in (import_module(f"{name}.urls") for name in settings.OWN_APPS if find_spec(f"{name}.urls")):
    patterns = [*app.urlpatterns, path("api/", include(app.api_urlpatterns))]
    urlpatterns.append(path("", include((patterns, app.app_name))))

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
