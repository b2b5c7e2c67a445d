from django.urls import URLPattern, URLResolver, include, path

from accounts import urls as accounts
from annotation import urls as annotation
from footage import urls as footage
from inference import urls as inference
from jobs import urls as jobs
from portal import api, errors, views
from review import urls as review

urlpatterns: list[URLPattern | URLResolver] = [
    path("", views.home, name="home"),
    path("api/", views.api_page, name="api_page"),
    path("api/schema/", api.Description.as_view(), name="api_schema"),
]
for app in (accounts, jobs, footage, annotation, inference, review):
    patterns = [*app.urlpatterns, path("api/", include(app.api_urlpatterns))]
    urlpatterns.append(path("", include((patterns, app.app_name))))

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
