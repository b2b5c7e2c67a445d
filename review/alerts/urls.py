from django.urls import path

from review.alerts import api, views

app_name = "alerts"
urlpatterns = [
    path("alerts/", views.index, name="index"),
    path("alerts/destinations/new/", views.edit_destination, name="new_destination"),
    path("alerts/destinations/<int:pk>/", views.edit_destination, name="destination"),
    path("alerts/destinations/<int:pk>/test/", views.send_test, name="test"),
    path("alerts/destinations/<int:pk>/secret/", views.renew_secret, name="secret"),
    path("alerts/destinations/<int:pk>/delete/", views.delete_destination, name="delete"),
    path("incidents/<int:pk>/acknowledge/", views.acknowledge_incident, name="acknowledge"),
]
api_urlpatterns = [
    path("alerts/", api.AlertList.as_view(), name="api_alerts"),
    path("destinations/", api.DestinationList.as_view(), name="api_destinations"),
    path("destinations/<int:pk>/", api.DestinationDetail.as_view(), name="api_destination"),
    path("destinations/<int:pk>/test/", api.DestinationTest.as_view(), name="api_test"),
    path("destinations/<int:pk>/secret/", api.DestinationSecret.as_view(), name="api_secret"),
    path("incidents/<int:pk>/acknowledgements/", api.Acknowledgements.as_view(), name="api_acknowledgements"),
]
