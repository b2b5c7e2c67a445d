from django.urls import path

from training.improve import api, views

app_name = "improve"
urlpatterns = [
    path("runs/cameras/", views.list_cameras, name="cameras"),
    path("runs/cameras/<int:pk>/", views.show_camera, name="camera"),
    path("runs/cameras/<int:pk>/pick/", views.pick, name="pick"),
    path("runs/cameras/<int:pk>/fill/", views.fill, name="fill"),
    path("runs/cameras/<int:pk>/measure/", views.measure, name="measure"),
    path("runs/cameras/<int:pk>/train/", views.train, name="train"),
    path("runs/cameras/<int:pk>/activate/", views.activate, name="activate"),
]
api_urlpatterns = [
    path("cameras/<int:pk>/accuracy/", api.CameraAccuracy.as_view(), name="api_accuracy"),
    path("cameras/<int:pk>/improvement/", api.CameraImprovement.as_view(), name="api_improvement"),
    path("cameras/<int:pk>/improvement/pick/", api.PickFrames.as_view(), name="api_pick"),
    path("cameras/<int:pk>/improvement/fill/", api.FillLabels.as_view(), name="api_fill"),
    path("cameras/<int:pk>/improvement/measure/", api.Measure.as_view(), name="api_measure"),
    path("cameras/<int:pk>/improvement/train/", api.FineTune.as_view(), name="api_train"),
]
