from types import ModuleType

from django.urls import path

from annotation import api, views
from annotation.datasets import urls as datasets
from annotation.editor import urls as editor
from annotation.transfer import urls as transfer

app_name = "annotation"
urlpatterns = [
    path("labelling/", views.home, name="home"),
    path("labelling/next/", views.start, name="start"),
    path("labelling/review/", views.review_queue, name="review_queue"),
    path("labelling/review/next/", views.start_review, name="start_review"),
    path("labelling/progress/", views.overview, name="progress"),
    path("labelling/progress/<int:pk>/", views.dashboard, name="dashboard"),
    path("labelling/progress/pairs/<uuid:pk>/", views.comparison, name="comparison"),
    path("frames/<int:pk>/", views.frame, name="frame"),
]
api_urlpatterns = [
    path("queue/next/", api.NextTask.as_view(), name="api_next"),
    path("queue/review/", api.NextReview.as_view(), name="api_next_review"),
    path("frames/<int:pk>/task/", api.FrameTask.as_view(), name="api_frame_task"),
    path("tasks/<uuid:pk>/", api.TaskDetail.as_view(), name="api_task"),
    path("tasks/<uuid:pk>/image/", api.TaskImage.as_view(), name="api_task_image"),
    path("tasks/<uuid:pk>/labels/", api.TaskLabels.as_view(), name="api_save"),
    path("tasks/<uuid:pk>/submit/", api.TaskSubmit.as_view(), name="api_submit"),
    path("tasks/<uuid:pk>/skip/", api.TaskSkip.as_view(), name="api_skip"),
    path("tasks/<uuid:pk>/renew/", api.TaskRenew.as_view(), name="api_renew"),
    path("tasks/<uuid:pk>/accept/", api.TaskAccept.as_view(), name="api_accept"),
    path("tasks/<uuid:pk>/return/", api.TaskReturn.as_view(), name="api_return"),
    path("tasks/<uuid:pk>/gold/", api.TaskGold.as_view(), name="api_task_gold"),
    path("tasks/<uuid:pk>/comments/", api.CommentList.as_view(), name="api_comments"),
    path("tasks/<uuid:pk>/comments/<int:comment>/", api.CommentDetail.as_view(), name="api_comment"),
    path("tasks/<uuid:pk>/revisions/", api.RevisionList.as_view(), name="api_revisions"),
    path("tasks/<uuid:pk>/revisions/<int:number>/", api.RevisionDetail.as_view(), name="api_revision"),
    path(
        "tasks/<uuid:pk>/revisions/<int:number>/restore/", api.RevisionRestore.as_view(), name="api_restore"
    ),
    path("datasets/<int:pk>/progress/", api.Progress.as_view(), name="api_progress"),
    path("datasets/<int:pk>/assign/", api.Assign.as_view(), name="api_assign"),
    path("datasets/<int:pk>/gold/", api.MakeGold.as_view(), name="api_gold"),
    path("datasets/<int:pk>/accept/", api.AcceptMany.as_view(), name="api_accept_many"),
]
PARTS: tuple[ModuleType, ...] = (
    datasets,
    editor,
    transfer,
)
for part in PARTS:
    urlpatterns += part.urlpatterns
    api_urlpatterns += part.api_urlpatterns
