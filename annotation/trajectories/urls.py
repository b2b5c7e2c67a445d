from django.urls import path

from annotation.trajectories import api, views

app_name = "trajectories"
urlpatterns = [path("datasets/<int:pk>/trajectories/", views.dataset, name="dataset")]
api_urlpatterns = [
    path("datasets/<int:pk>/trajectories/", api.TrajectoryList.as_view(), name="api_list"),
    path("datasets/<int:pk>/trajectories/collect/", api.Collect.as_view(), name="api_collect"),
    path("datasets/<int:pk>/trajectories/mark/", api.Mark.as_view(), name="api_mark"),
    path("datasets/<int:pk>/trajectories/mark-by-line/", api.MarkByLine.as_view(), name="api_mark_by_line"),
    path("datasets/<int:pk>/trajectories/picture/", api.Picture.as_view(), name="api_picture"),
]
