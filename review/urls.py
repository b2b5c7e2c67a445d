from django.urls import path

from review import api, views

app_name = "review"
urlpatterns = [
    path("timeline/", views.show_timeline, name="timeline"),
    path("review/", views.index, name="index"),
    path("review/recordings/<int:pk>/", views.show_recording, name="recording"),
    path("review/recordings/<int:pk>/status/", views.show_status, name="status"),
    path("review/analyses/<int:pk>/overlay/<int:index>/", views.show_overlay, name="overlay"),
    path("review/analyses/<int:pk>/timeline/<int:level>/<int:index>/", views.show_tile, name="tile"),
]
api_urlpatterns = [
    path("timeline/", api.Timeline.as_view(), name="api_timeline"),
    path("timeline/footage/", api.Footage.as_view(), name="api_footage"),
    path("timeline/summary/", api.DaySummary.as_view(), name="api_summary"),
]
