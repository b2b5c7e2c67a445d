from django.urls import URLPattern

app_name = "footage"
urlpatterns: list[URLPattern] = []
api_urlpatterns: list[URLPattern] = []
