from django.urls import URLPattern, URLResolver, include, path

from accounts import urls as accounts
from footage import urls as footage
from inference import urls as inference
from jobs import urls as jobs
from portal import views
from review import urls as review

urlpatterns: list[URLPattern | URLResolver] = [path("", views.home, name="home")]
for app in (accounts, jobs, footage, inference, review):
    patterns = [*app.urlpatterns, path("api/", include(app.api_urlpatterns))]
    urlpatterns.append(path("", include((patterns, app.app_name))))
