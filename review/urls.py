from django.urls import URLPattern, path

from review import views

app_name = "review"
urlpatterns = [
    path("review/", views.index, name="index"),
    path("review/recordings/<int:pk>/", views.show_recording, name="recording"),
    path("review/recordings/<int:pk>/status/", views.show_status, name="status"),
    path("review/analyses/<int:pk>/overlay/<int:index>/", views.show_overlay, name="overlay"),
    path("review/analyses/<int:pk>/timeline/<int:level>/<int:index>/", views.show_tile, name="tile"),
]
api_urlpatterns: list[URLPattern] = []
