from django.urls import path

from annotation.transfer import api, views

urlpatterns = [
    path("datasets/import/", views.new_import, name="import"),
    path("datasets/import/<uuid:pk>/", views.import_detail, name="import_detail"),
    path("datasets/<int:pk>/export/", views.export, name="export"),
]
api_urlpatterns = [
    path("formats/", api.FormatList.as_view(), name="api_formats"),
    path("imports/", api.ImportList.as_view(), name="api_imports"),
    path("imports/<uuid:pk>/", api.ImportDetail.as_view(), name="api_import"),
    path("imports/<uuid:pk>/files/", api.ImportChunk.as_view(), name="api_import_chunk"),
    path("imports/<uuid:pk>/preview/", api.ImportStep.as_view(), name="api_import_preview"),
    path("imports/<uuid:pk>/start/", api.ImportStep.as_view(started=True), name="api_import_start"),
    path("imports/<uuid:pk>/notes/", api.ImportNotes.as_view(), name="api_import_notes"),
    path("imports/<uuid:pk>/notes/csv/", api.ImportNotesFile.as_view(), name="api_import_notes_csv"),
    path("exports/", api.ExportList.as_view(), name="api_exports"),
    path("exports/<uuid:pk>/", api.ExportDetail.as_view(), name="api_export"),
    path("exports/<uuid:pk>/file/", api.ExportFile.as_view(), name="api_export_file"),
]
