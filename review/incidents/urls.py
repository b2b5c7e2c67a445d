from django.urls import path

from review.incidents import api, views

app_name = "incidents"
urlpatterns = [
    path("incidents/", views.inbox, name="inbox"),
    path("incidents/<int:pk>/", views.detail, name="detail"),
    path("incidents/<int:pk>/parts/", views.parts, name="parts"),
]
api_urlpatterns = [
    path("inbox/", api.Inbox.as_view(), name="api_inbox"),
    path("incidents/<int:pk>/review/", api.IncidentReview.as_view(), name="api_review"),
    path("incidents/<int:pk>/notes/", api.Notes.as_view(), name="api_notes"),
    path("incidents/<int:pk>/undo/", api.Undo.as_view(), name="api_undo"),
    path("incidents/<int:pk>/thumbnail/", api.IncidentThumbnail.as_view(), name="api_thumbnail"),
]
