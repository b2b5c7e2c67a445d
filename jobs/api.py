from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.authentication import caller
from accounts.roles import EVERYONE
from jobs.controls import cancel_job, retry_job
from jobs.models import Job, LogLine
from jobs.serializers import JobFilterSerializer, JobSerializer, LogLineSerializer


class JobView(generics.GenericAPIView):
    roles = EVERYONE
    queryset = Job.objects.none()
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return Job.objects.visible_to(caller(self.request)).for_listing()


@extend_schema(parameters=[JobFilterSerializer])
class JobList(JobView, generics.ListAPIView):
    """Jobs, newest first. Annotators and annotation leads see only their own."""

    def get_queryset(self) -> QuerySet[Job]:
        wanted = JobFilterSerializer(data=self.request.query_params)
        wanted.is_valid(raise_exception=True)
        return super().get_queryset().filter(**wanted.validated_data)


class JobDetail(JobView, generics.RetrieveAPIView):
    """A job's state, progress and time left."""


class JobCancel(JobView):
    """Cancel a job. A queued one never starts, and a running one ends within seconds."""

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        cancel_job(self.get_object(), by=caller(request))
        return Response(JobSerializer(self.get_object()).data)


class JobRetry(JobView):
    """Queue a failed or cancelled job again. It goes on from its checkpoint."""

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        retry_job(self.get_object(), by=caller(request))
        return Response(JobSerializer(self.get_object()).data)


class JobLog(generics.ListAPIView):
    """A job's log, oldest first."""

    roles = EVERYONE
    queryset = LogLine.objects.none()
    serializer_class = LogLineSerializer

    def get_queryset(self) -> QuerySet[LogLine]:
        job = generics.get_object_or_404(Job.objects.visible_to(caller(self.request)), pk=self.kwargs["pk"])
        return job.log.all()
