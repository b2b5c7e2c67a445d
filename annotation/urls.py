from django.urls import URLPattern

app_name = "annotation"
urlpatterns: list[URLPattern] = []
api_urlpatterns: list[URLPattern] = []
