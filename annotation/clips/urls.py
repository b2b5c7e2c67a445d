from django.urls import path

from annotation.clips import api, views

app_name = "clips"
urlpatterns = [
    path("datasets/<int:pk>/clips/", views.dataset, name="dataset"),
    path("datasets/<int:pk>/clips/cut/", views.cut, name="cut"),
    path("datasets/<int:pk>/clips/import/", views.new_import, name="new_import"),
    path("datasets/clips/<int:pk>/", views.clip, name="clip"),
    path("datasets/clip-imports/<uuid:pk>/", views.import_detail, name="import"),
    path("labelling/clips/next/", views.start, name="start"),
]
api_urlpatterns = [
    path("datasets/<int:pk>/clips/", api.ClipList.as_view(), name="api_clips"),
    path("datasets/<int:pk>/change-clips/", api.ChangeClips.as_view(), name="api_change"),
    path("datasets/<int:pk>/clip-imports/", api.ClipImportList.as_view(), name="api_imports"),
    path("clip-imports/<uuid:pk>/", api.ClipImportDetail.as_view(), name="api_import"),
    path("clip-imports/<uuid:pk>/files/", api.ClipImportFiles.as_view(), name="api_import_files"),
    path("clip-imports/<uuid:pk>/start/", api.ClipImportStart.as_view(), name="api_import_start"),
    path("clips/<int:pk>/", api.ClipDetail.as_view(), name="api_clip"),
    path("clips/<int:pk>/video/", api.ClipVideo.as_view(), name="api_video"),
    path("clips/<int:pk>/picture/", api.ClipPicture.as_view(), name="api_picture"),
    path("queue/clips/", api.NextClip.as_view(), name="api_next"),
]
