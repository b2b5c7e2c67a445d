import mimetypes
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse, Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from accounts.authentication import caller
from annotation import progress, queue, saving, serializers, tasks, workflow
from annotation.claims import Conflict, check_current
from annotation.history import read
from annotation.models import Comment, Dataset, Frame, Revision, Task
from annotation.roles import CURATE, LABEL, OPEN_TASKS, REVIEW
from annotation.serializers import CommentSerializer, TaskSerializer, standing

STANDING = {200: serializers.StandingSerializer, 409: serializers.ConflictSerializer}


class CheckedView(APIView):
    """Its serializer checks the body of a request, and describes it in the schema."""

    serializer_class: type[Serializer]

    def given(self) -> dict[str, Any]:
        serializer = self.serializer_class(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data


class TaskView(CheckedView):
    def task(self) -> Task:
        own = Task.objects.visible_to(caller(self.request)).select_related("frame__dataset", "user")
        return generics.get_object_or_404(own.defer("frame__signature"), pk=self.kwargs["pk"])

    def review_task(self) -> Task:
        """A lead who labelled a frame from the queue reviews it as they would any other."""
        return tasks.visit(self.task().frame, caller(self.request))

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, Conflict):
            return Response(serializers.describe_conflict(error), status=409)
        # The frame was deleted in the middle of the request.
        return super().handle_exception(Http404() if isinstance(error, Task.DoesNotExist) else error)


class NextTask(CheckedView):
    """Claim the next frame to label: a returned one, an unfinished one, or else a new one. 204 if none."""

    roles: tuple[Any, ...] = LABEL
    serializer_class = serializers.NextSerializer
    choose = staticmethod(queue.next_task)

    @extend_schema(responses={200: TaskSerializer, 204: None})
    def post(self, request: Request) -> Response:
        given, user = self.given(), caller(request)
        dataset = (
            None
            if given["dataset"] is None
            else generics.get_object_or_404(Dataset.of_frames.all(), pk=given["dataset"])
        )
        task = self.choose(user, dataset, Task.objects.filter(user=user, pk=given["after"]).first())
        return Response(TaskSerializer(task).data) if task else Response(status=204)


class NextReview(NextTask):
    """Claim the submitted frame that has waited longest. 204 if none."""

    roles = REVIEW
    choose = staticmethod(queue.next_review)


class FrameTask(APIView):
    """Open any frame, as a task of the caller's."""

    roles = CURATE

    @extend_schema(request=None, responses=TaskSerializer)
    def post(self, request: Request, pk: int) -> Response:
        frame = generics.get_object_or_404(Frame.objects.visible_to(caller(request)), pk=pk)
        return Response(TaskSerializer(tasks.visit(frame, caller(request))).data)


class TaskDetail(TaskView):
    """All that the editor needs to open a task."""

    roles = OPEN_TASKS
    serializer_class = TaskSerializer

    def get(self, request: Request, pk: UUID) -> Response:
        return Response(TaskSerializer(self.task()).data)


class TaskImage(TaskView):
    """The frame's image."""

    roles = OPEN_TASKS

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: UUID) -> FileResponse:
        image = self.task().frame.image
        try:
            response = FileResponse(image.open("rb"), content_type=mimetypes.guess_type(str(image.name))[0])
        except FileNotFoundError:
            raise Http404("The frame's image is missing from the storage.") from None
        # The file's name would tell an annotator which frame this is.
        del response["Content-Disposition"]
        response["Cache-Control"] = "private, max-age=3600, immutable"
        return response


class TaskLabels(TaskView):
    """Save labels. After a 409 they are kept as a revision of their own, which is not the current one."""

    roles = LABEL
    serializer_class = serializers.SaveSerializer

    @extend_schema(responses=STANDING)
    def put(self, request: Request, pk: UUID) -> Response:
        given = self.given()
        task, revision = saving.save_labels(self.task(), given.pop("labels"), **given)
        return Response({"revision": revision, "state": tasks.state_of(task)})


class TaskSubmit(TaskView):
    """Hand the saved labels in for review."""

    roles = LABEL
    serializer_class = serializers.BaseRevisionSerializer

    @extend_schema(responses=STANDING)
    def post(self, request: Request, pk: UUID) -> Response:
        return Response(standing(workflow.submit(self.task(), **self.given())))


class TaskSkip(TaskView):
    """Leave the frame to someone else."""

    roles = LABEL
    serializer_class = serializers.TimeSpentSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, pk: UUID) -> Response:
        workflow.skip(self.task(), **self.given())
        return Response(status=204)


class TaskRenew(TaskView):
    """Keep the claim on the frame. Each save does this too."""

    roles = LABEL
    serializer_class = serializers.TimeSpentSerializer

    @extend_schema(responses=STANDING)
    def post(self, request: Request, pk: UUID) -> Response:
        return Response(standing(workflow.renew(self.task(), **self.given())))


class TaskAccept(TaskView):
    """Accept the frame's labels. To fix a frame, save it and then accept it."""

    roles = REVIEW
    serializer_class = serializers.BaseRevisionSerializer

    @extend_schema(responses=STANDING)
    def post(self, request: Request, pk: UUID) -> Response:
        return Response(standing(workflow.accept(self.review_task(), **self.given())))


class TaskReturn(TaskView):
    """Return the frame to its author, with this comment or with those already pinned."""

    roles = REVIEW
    serializer_class = serializers.ReturnSerializer

    @extend_schema(responses=STANDING)
    def post(self, request: Request, pk: UUID) -> Response:
        return Response(standing(workflow.send_back(self.review_task(), **self.given())))


class TaskGold(TaskView):
    """Make an accepted frame a gold one, or an ordinary one again."""

    roles = REVIEW
    serializer_class = serializers.GoldSerializer

    def post(self, request: Request, pk: UUID) -> Response:
        gold = self.given()["gold"]
        workflow.set_gold(Frame.objects.filter(pk=self.task().frame_id), gold, caller(request))
        return Response({"gold": gold})


class CommentList(TaskView):
    """Comments on the frame, each of which may be pinned to a spot."""

    roles = {"GET": OPEN_TASKS, "POST": LABEL}
    serializer_class = serializers.NewCommentSerializer

    @extend_schema(responses=CommentSerializer(many=True))
    def get(self, request: Request, pk: UUID) -> Response:
        return Response(CommentSerializer(tasks.comments_in(self.task()), many=True).data)

    @extend_schema(responses={201: CommentSerializer})
    def post(self, request: Request, pk: UUID) -> Response:
        check_current(task := self.task())
        return Response(CommentSerializer(workflow.comment(task, **self.given())).data, status=201)


class CommentDetail(TaskView, generics.UpdateAPIView):
    """Mark a comment as dealt with, or as open again."""

    roles = LABEL
    http_method_names = ["patch"]
    queryset = Comment.objects.none()
    serializer_class = CommentSerializer
    lookup_url_kwarg = "comment"

    def get_queryset(self) -> QuerySet[Comment]:
        return tasks.comments_in(self.task())


class RevisionList(TaskView, generics.ListAPIView):
    """Every save, newest first."""

    roles = OPEN_TASKS
    queryset = Revision.objects.none()
    serializer_class = serializers.RevisionSerializer

    def get_queryset(self) -> QuerySet[Revision]:
        return tasks.revisions_in(self.task()).select_related("author").defer("data")


class RevisionDetail(TaskView):
    """One revision, with its labels."""

    roles = OPEN_TASKS
    serializer_class = serializers.RevisionLabelsSerializer

    def get(self, request: Request, pk: UUID, number: int) -> Response:
        task = self.task()
        revision = generics.get_object_or_404(tasks.revisions_in(task), number=number)
        labels = read(task.frame, number, task.if_blind)
        return Response({**serializers.RevisionSerializer(revision).data, "labels": labels})


class RevisionRestore(TaskView):
    """Make a copy of this revision the current one."""

    roles = LABEL
    serializer_class = serializers.BaseRevisionSerializer

    @extend_schema(responses={**STANDING, 200: TaskSerializer})
    def post(self, request: Request, pk: UUID, number: int) -> Response:
        task = self.task()
        generics.get_object_or_404(tasks.revisions_in(task).defer("data"), number=number)
        return Response(TaskSerializer(saving.restore(task, number, self.given()["base"])).data)


class DatasetView(CheckedView):
    def dataset(self) -> Dataset:
        visible = Dataset.of_frames.visible_to(caller(self.request))
        return generics.get_object_or_404(visible, pk=self.kwargs["pk"])


class Progress(DatasetView):
    """A dataset's totals, and each annotator's speed and agreement."""

    roles = CURATE
    serializer_class = serializers.LabellingProgressSerializer

    def get(self, request: Request, pk: int) -> Response:
        dataset = self.dataset()
        figures = asdict(progress.totals([dataset])[pk]) | {"annotators": progress.work_by_annotator(dataset)}
        return Response(self.serializer_class(figures).data)


class ManyFramesView(DatasetView):
    roles = REVIEW
    change: Any

    @extend_schema(responses=serializers.ChangedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        given = self.given()
        frames = self.dataset().frames.filter(pk__in=given.pop("frames"))
        return Response({"changed": self.change(frames, **given, by=caller(request))})


class Assign(ManyFramesView):
    """Keep waiting and returned frames for one person."""

    serializer_class = serializers.AssignSerializer
    change = staticmethod(workflow.assign)


class MakeGold(ManyFramesView):
    """Make accepted frames gold ones, or ordinary ones again."""

    serializer_class = serializers.ChosenGoldSerializer
    change = staticmethod(workflow.set_gold)


class AcceptMany(ManyFramesView):
    """Accept submitted frames without opening them."""

    serializer_class = serializers.ChosenFramesSerializer
    change = staticmethod(workflow.accept_all)
