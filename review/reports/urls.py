from django.urls import path

from review.reports import api, views

app_name = "reports"
urlpatterns = [
    path("reports/", views.index, name="index"),
    path("reports/bulletin/", views.bulletin, name="bulletin"),
    path("reports/exports/", views.list_exports, name="exports"),
    path("reports/exports/<uuid:pk>/", views.export, name="export"),
    path("reports/exports/<uuid:pk>/delete/", views.delete_export, name="delete_export"),
    path("incidents/<int:pk>/export/", views.new_export, name="new_export"),
    path("incidents/<int:pk>/bulletin/", views.bulletin_of_incident, name="incident_bulletin"),
]
api_urlpatterns = [
    path("reports/period/", api.PeriodFigures.as_view(), name="api_period"),
    path("reports/period/csv/", api.PeriodCsv.as_view(), name="api_period_csv"),
    path("reports/period/incidents/csv/", api.PeriodIncidentsCsv.as_view(), name="api_incidents_csv"),
    path("reports/period/pdf/", api.PeriodPdf.as_view(), name="api_period_pdf"),
    path("reports/period/bulletin/", api.PeriodBulletin.as_view(), name="api_bulletin"),
    path("reports/exports/", api.ExportList.as_view(), name="api_exports"),
    path("reports/exports/<uuid:pk>/", api.ExportDetail.as_view(), name="api_export"),
    path("reports/exports/<uuid:pk>/files/<str:name>", api.ExportFile.as_view(), name="api_file"),
    path("incidents/<int:pk>/bulletin/", api.IncidentBulletin.as_view(), name="api_incident_bulletin"),
]
