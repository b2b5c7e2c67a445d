from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts import api, views
from accounts.guards import public

app_name = "accounts"
urlpatterns = [
    path("sign-in/", public(views.SignIn.as_view()), name="sign_in"),
    path("sign-out/", public(LogoutView.as_view()), name="sign_out"),
    path("link/<str:secret>/", views.open_link, name="link"),
    path("account/", views.account, name="account"),
    path("account/password/", views.change_password, name="password"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
    path("people/", views.list_people, name="people"),
    path("people/invite/", views.invite, name="invite"),
    path("people/<int:pk>/", views.edit_person, name="person"),
    path("people/<int:pk>/link/", views.new_link, name="new_link"),
    path("people/<int:pk>/deactivate/", views.deactivate, name="deactivate"),
    path("people/<int:pk>/reactivate/", views.reactivate, name="reactivate"),
    path("audit/", views.audit_log, name="audit"),
]
api_urlpatterns = [
    path("me/", api.Me.as_view(), name="api_me"),
    path("me/password/", api.MyPassword.as_view(), name="api_password"),
    path("me/tokens/", api.TokenList.as_view(), name="api_tokens"),
    path("me/tokens/<int:pk>/", api.TokenDetail.as_view(), name="api_token"),
    path("people/", api.PersonList.as_view(), name="api_people"),
    path("people/<int:pk>/", api.PersonDetail.as_view(), name="api_person"),
    path("people/<int:pk>/link/", api.PersonLink.as_view(), name="api_link"),
    path("audit/", api.AuditLog.as_view(), name="api_audit"),
]
