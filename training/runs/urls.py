from django.urls import path

from training.runs import api, views

app_name = "runs"
urlpatterns = [
    path("runs/", views.list_runs, name="list"),
    path("runs/new/", views.new_run, name="new"),
    path("runs/check/", views.check_run, name="check"),
    path("runs/<int:pk>/", views.show_run, name="detail"),
    path("runs/<int:pk>/cancel/", views.cancel, name="cancel"),
    path("runs/<int:pk>/resume/", views.resume, name="resume"),
    path("runs/<int:pk>/delete/", views.delete, name="delete"),
]
api_urlpatterns = [
    path("kinds/", api.KindList.as_view(), name="api_kinds"),
    path("runs/", api.RunList.as_view(), name="api_runs"),
    path("runs/check/", api.RunCheck.as_view(), name="api_check"),
    path("runs/<int:pk>/", api.RunDetail.as_view(), name="api_run"),
    path("runs/<int:pk>/curves/", api.RunCurves.as_view(), name="api_curves"),
    path("runs/<int:pk>/cancel/", api.RunCancel.as_view(), name="api_cancel"),
    path("runs/<int:pk>/resume/", api.RunResume.as_view(), name="api_resume"),
    path("runs/<int:pk>/clone/", api.RunClone.as_view(), name="api_clone"),
]
