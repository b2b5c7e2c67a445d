from django.urls import path

from inference import api, detections, views

app_name = "inference"
urlpatterns = [path("cameras/<int:pk>/sensitivity/", views.sensitivity, name="sensitivity")]
api_urlpatterns = [
    path("analyses/", api.AnalysisList.as_view(), name="api_analyses"),
    path("analyses/<int:pk>/", api.AnalysisDetail.as_view(), name="api_analysis"),
    path("analyses/<int:pk>/result/", api.Result.as_view(), name="api_result"),
    path("analyses/<int:pk>/csv/", api.ResultCsv.as_view(), name="api_csv"),
    path("recordings/<int:pk>/analyse/", api.AnalyseAgain.as_view(), name="api_analyse_again"),
    path("incidents/", api.IncidentList.as_view(), name="api_incidents"),
    path("incidents/<int:pk>/", api.IncidentDetail.as_view(), name="api_incident"),
    path("measurements/", api.MeasurementList.as_view(), name="api_measurements"),
    path("cameras/<int:pk>/sensitivity/", api.CameraSensitivity.as_view(), name="api_sensitivity"),
    path("cameras/<int:pk>/sensitivity/preview/", api.SensitivityPreview.as_view(), name="api_preview"),
    path("counts/", api.Counts.as_view(), name="api_counts"),
    path("tasks/<uuid:pk>/detections/", detections.TaskDetections.as_view(), name="api_detections"),
]
