from django.urls import path

from training.registry import api, evaluation_views, views

app_name = "registry"
urlpatterns = [
    path("models/", views.list_models, name="list"),
    path("models/upload/", views.upload_bundle, name="upload"),
    path("models/history/", views.history, name="history"),
    path("models/history/<int:pk>/roll-back/", views.roll_back, name="roll_back"),
    path("models/history/<int:pk>/release/", views.release, name="release"),
    path("models/jobs/<int:pk>/", views.waiting, name="waiting"),
    path("models/<int:pk>/", views.show_model, name="model"),
    path("models/<int:pk>/edit/", views.edit, name="edit"),
    path("models/<int:pk>/delete/", views.delete, name="delete"),
    path("models/<int:pk>/activate/", views.activate, name="activate"),
    path("models/<int:pk>/reanalyse/", views.reanalyse, name="reanalyse"),
    path("models/evaluate/", evaluation_views.evaluate, name="evaluate"),
    path("models/compare/", evaluation_views.compare, name="compare"),
    path("models/evaluations/<int:pk>/", evaluation_views.show_evaluation, name="evaluation"),
    path("models/evaluations/<int:pk>/delete/", evaluation_views.delete, name="delete_evaluation"),
]
api_urlpatterns = [
    path("models/", api.ModelList.as_view(), name="api_models"),
    path("models/active/", api.ActiveModels.as_view(), name="api_active"),
    path("models/<int:pk>/", api.ModelDetail.as_view(), name="api_model"),
    path("models/<int:pk>/bundle/", api.Bundle.as_view(), name="api_bundle"),
    path("models/<int:pk>/activate/", api.Activate.as_view(), name="api_activate"),
    path("models/<int:pk>/reanalyse/", api.Reanalyse.as_view(), name="api_reanalyse"),
    path("activations/", api.ActivationList.as_view(), name="api_activations"),
    path("activations/release/", api.Release.as_view(), name="api_release"),
    path("activations/<int:pk>/roll-back/", api.RollBack.as_view(), name="api_roll_back"),
    path("evaluations/", api.EvaluationList.as_view(), name="api_evaluations"),
    path("evaluations/<int:pk>/", api.EvaluationDetail.as_view(), name="api_evaluation"),
    path("evaluations/<int:pk>/items/<int:item>/", api.ItemFile.as_view(), name="api_item_file"),
]
