from django.urls import path

from jobs import api, views

app_name = "jobs"
urlpatterns = [
    path("jobs/", views.list_jobs, name="list"),
    path("jobs/<int:pk>/", views.show_job, name="detail"),
    path("jobs/<int:pk>/cancel/", views.cancel, name="cancel"),
    path("jobs/<int:pk>/retry/", views.retry, name="retry"),
]
api_urlpatterns = [
    path("jobs/", api.JobList.as_view(), name="api_jobs"),
    path("jobs/<int:pk>/", api.JobDetail.as_view(), name="api_job"),
    path("jobs/<int:pk>/log/", api.JobLog.as_view(), name="api_log"),
    path("jobs/<int:pk>/cancel/", api.JobCancel.as_view(), name="api_cancel"),
    path("jobs/<int:pk>/retry/", api.JobRetry.as_view(), name="api_retry"),
]
