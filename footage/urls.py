from django.urls import path

from footage import api, views

app_name = "footage"
urlpatterns = [
    path("cameras/", views.cameras, name="cameras"),
    path("cameras/new/", views.edit_camera, name="new_camera"),
    path("cameras/<int:pk>/", views.camera, name="camera"),
    path("cameras/<int:pk>/settings/", views.edit_camera, name="edit_camera"),
    path("cameras/<int:pk>/scene/", views.scene, name="scene"),
    path("cameras/<int:pk>/delete/", views.delete_camera, name="delete_camera"),
    path("cameras/sites/new/", views.edit_site, name="new_site"),
    path("cameras/sites/<int:pk>/", views.edit_site, name="edit_site"),
    path("cameras/sites/<int:pk>/delete/", views.delete_site, name="delete_site"),
    path("cameras/recordings/<int:pk>/", views.recording, name="recording"),
    path("cameras/recordings/<int:pk>/delete/", views.delete_recording, name="delete_recording"),
    path("upload/", views.upload, name="upload"),
]
api_urlpatterns = [
    path("sites/", api.SiteList.as_view(), name="api_sites"),
    path("sites/<int:pk>/", api.SiteDetail.as_view(), name="api_site"),
    path("cameras/", api.CameraList.as_view(), name="api_cameras"),
    path("cameras/<int:pk>/", api.CameraDetail.as_view(), name="api_camera"),
    path("cameras/<int:pk>/scene/", api.CameraScene.as_view(), name="api_scene"),
    path("recordings/", api.RecordingList.as_view(), name="api_recordings"),
    path("recordings/<int:pk>/", api.RecordingDetail.as_view(), name="api_recording"),
    path("recordings/<int:pk>/playback/", api.RecordingPlayback.as_view(), name="api_playback"),
    path("recordings/<int:pk>/video/", api.RecordingVideo.as_view(), name="api_video"),
    path("recordings/<int:pk>/original/", api.RecordingOriginal.as_view(), name="api_original"),
    path("recordings/<int:pk>/picture/", api.RecordingPicture.as_view(), name="api_picture"),
    path("uploads/", api.UploadList.as_view(), name="api_uploads"),
    path("uploads/<uuid:pk>/", api.UploadDetail.as_view(), name="api_upload"),
]
