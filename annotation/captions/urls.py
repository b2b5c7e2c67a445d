from django.urls import URLPattern, path

from annotation.captions import api

app_name = "captions"
urlpatterns: list[URLPattern] = []
api_urlpatterns = [
    path("tasks/<uuid:pk>/captions/", api.TaskCaptions.as_view(), name="api_task_captions"),
    path("tasks/<uuid:pk>/captions/<int:number>/", api.TaskCaption.as_view(), name="api_task_caption"),
]
