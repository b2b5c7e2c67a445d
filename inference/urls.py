from django.urls import URLPattern, path

from inference import api, detections

app_name = "inference"
urlpatterns: list[URLPattern] = []
api_urlpatterns = [
    path("analyses/", api.AnalysisList.as_view(), name="api_analyses"),
    path("analyses/<int:pk>/", api.AnalysisDetail.as_view(), name="api_analysis"),
    path("analyses/<int:pk>/result/", api.Result.as_view(), name="api_result"),
    path("analyses/<int:pk>/csv/", api.ResultCsv.as_view(), name="api_csv"),
    path("recordings/<int:pk>/analyse/", api.AnalyseAgain.as_view(), name="api_analyse_again"),
    path("incidents/", api.IncidentList.as_view(), name="api_incidents"),
    path("incidents/<int:pk>/", api.IncidentDetail.as_view(), name="api_incident"),
    path("measurements/", api.MeasurementList.as_view(), name="api_measurements"),
    path("counts/", api.Counts.as_view(), name="api_counts"),
    path("tasks/<uuid:pk>/detections/", detections.TaskDetections.as_view(), name="api_detections"),
]
