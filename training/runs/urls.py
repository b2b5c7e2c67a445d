from django.urls import path

from training.runs import views

app_name = "runs"
urlpatterns = [path("runs/<int:pk>/", views.show_run, name="detail")]
api_urlpatterns: list = []
