from django.urls import path

from annotation.editor import api, views

urlpatterns = [
    path("labelling/<uuid:pk>/", views.editor, name="editor"),
    path("labelling/guide/", views.show_guide, name="guide"),
    path("datasets/<int:pk>/prelabel/", views.prelabel, name="prelabel"),
]
api_urlpatterns = [
    path("tasks/<uuid:pk>/carried/", api.Carried.as_view(), name="api_carried"),
    path("datasets/<int:pk>/prelabel/", api.Prelabel.as_view(), name="api_prelabel"),
]
