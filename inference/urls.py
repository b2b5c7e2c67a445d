from django.urls import URLPattern

app_name = "inference"
urlpatterns: list[URLPattern] = []
api_urlpatterns: list[URLPattern] = []
