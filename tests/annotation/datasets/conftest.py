import pytest

from annotation.models import Dataset
from tests.footage.conftest import camera, committed, record, stored  # noqa: F401


@pytest.fixture
def dataset(db):
    return Dataset.objects.create(name="Morning")


@pytest.fixture
def ml(client_as):
    return client_as("ml")


@pytest.fixture
def sample(ml, dataset, run_jobs):
    """Cuts frames from recordings, and returns all of the dataset's frames."""

    def cut(*recordings, **how):
        given = {"recordings": [recording.pk for recording in recordings], **how}
        reply = ml.post(f"/api/datasets/{dataset.pk}/sample/", given, format="json")
        assert reply.status_code == 202, reply.data
        assert {job.state for job in run_jobs()} == {"done"}
        return list(dataset.frames.order_by("place", "pk"))

    return cut


@pytest.fixture
def upload(lead, dataset, run_jobs):
    """Sends {path: bytes} as the page does, runs the job, and returns the upload with its report."""

    def send(files, to=None, **options):
        pk = (
            to["id"] if to else lead.post(f"/api/datasets/{dataset.pk}/stills/", {}, format="json").data["id"]
        )
        for name, content in files.items():
            body = content.encode() if isinstance(content, str) else content
            query = {"name": name, "size_bytes": len(body)}
            reply = lead.put(f"/api/stills/{pk}/files/", body, content_type="image/any", query_params=query)
            assert reply.status_code == 204, reply.data
        assert lead.post(f"/api/stills/{pk}/start/", options, format="json").status_code == 202
        run_jobs()
        report = lead.get(f"/api/stills/{pk}/report/").json()["results"]
        return lead.get(f"/api/stills/{pk}/").json() | {
            "report": {row["file"]: row["text"] for row in report}
        }

    return send
