from django.urls import path

from inference.captioning import api, views

app_name = "captioning"
urlpatterns = [
    path("captions/", views.search, name="search"),
    path("captions/recordings/<int:pk>/", views.of_recording, name="recording"),
    path("captions/incidents/<int:pk>/", views.of_incident, name="incident"),
]
api_urlpatterns = [
    path("captions/", api.CaptionList.as_view(), name="api_captions"),
    path("captions/<int:pk>/", api.CaptionDetail.as_view(), name="api_caption"),
    path("recordings/<int:pk>/captions/", api.CaptionMoment.as_view(), name="api_moment"),
    path("incidents/<int:pk>/caption/", api.CaptionIncident.as_view(), name="api_incident"),
]
