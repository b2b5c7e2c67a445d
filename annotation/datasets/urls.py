from django.urls import path

from annotation.datasets import api, views

urlpatterns = [
    path("datasets/", views.datasets, name="datasets"),
    path("datasets/new/", views.edit, name="new_dataset"),
    path("datasets/<int:pk>/", views.dataset, name="dataset"),
    path("datasets/<int:pk>/settings/", views.edit, name="edit_dataset"),
    path("datasets/<int:pk>/delete/", views.delete, name="delete_dataset"),
    path("datasets/<int:pk>/recordings/", views.sample, name="sample"),
    path("datasets/<int:pk>/stills/", views.add_stills, name="add_stills"),
    path("datasets/uploads/<uuid:pk>/", views.still_upload, name="still_upload"),
]
api_urlpatterns = [
    path("datasets/", api.DatasetList.as_view(), name="api_datasets"),
    path("datasets/<int:pk>/", api.DatasetDetail.as_view(), name="api_dataset"),
    path("datasets/<int:pk>/frames/", api.FrameList.as_view(), name="api_frames"),
    path("datasets/<int:pk>/split/", api.SplitFrames.as_view(), name="api_split"),
    path("datasets/<int:pk>/delete-frames/", api.DeleteFrames.as_view(), name="api_delete_frames"),
    path("datasets/<int:pk>/sample/", api.Sample.as_view(), name="api_sample"),
    path("datasets/<int:pk>/stills/", api.StillUploadList.as_view(), name="api_still_uploads"),
    path("frames/<int:pk>/", api.FrameDetail.as_view(), name="api_frame"),
    path("frames/<int:pk>/image/", api.FrameImage.as_view(), name="frame_image"),
    path("frames/<int:pk>/thumbnail/", api.FrameThumbnail.as_view(), name="frame_thumbnail"),
    path("moments/", api.Moments.as_view(), name="api_moments"),
    path("stills/<uuid:pk>/", api.StillUploadDetail.as_view(), name="api_still_upload"),
    path("stills/<uuid:pk>/files/", api.StillUploadFiles.as_view(), name="api_still_files"),
    path("stills/<uuid:pk>/start/", api.StillUploadStart.as_view(), name="api_still_start"),
    path("stills/<uuid:pk>/report/", api.StillRemarkList.as_view(), name="api_still_report"),
]
