import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from annotation.datasets import stills
from footage.models import Camera
from jobs.claims import retry
from jobs.models import Job
from tests.annotation.datasets.pictures import details, picture, pictures, zipped
from tests.annotation.datasets.test_cutting import fail_once


def test_the_report_names_each_skipped_file_and_why(upload, dataset, committed, stored):
    files = {
        "a.jpg": picture(1),
        "b copy.JPG": picture(1),
        "c smaller.jpg": picture(1, (32, 24), quality=95),
        "cut.jpg": picture(2, (640, 480))[:3000],
        "empty.png": b"",
        "tiny.jpg": picture(3, (8, 8)),
        "notes.txt": "hello",
        "Thumbs.db": "litter",
        "broken.zip": zipped(pictures("x.jpg"))[:-30],
        "outside.zip": zipped(pictures("../x.jpg")),
        "more.zip": zipped({"Süd/人.jpg": picture(4), "a.jpg": picture(5), "__MACOSX/._a.jpg": "litter"}),
    }
    with committed():
        done = upload(files)
    causes = {
        "b copy.JPG": "exact copy of a.jpg",
        "cut.jpg": "truncated",
        "empty.png": "not an image",
        "tiny.jpg": "16 pixels",
        "notes.txt": "not an image",
        "broken.zip": "damaged",
        "outside.zip": "outside itself",
        "more/a.jpg": "another picture has its name",
    }
    assert done["report"].keys() == causes.keys()
    assert all(cause in done["report"][name] for name, cause in causes.items()), done["report"]
    assert (done["added"], done["skipped"], len(stored())) == (4, 7, 4)
    assert "Süd/人.jpg" in details(dataset)
    assert upload({"again.zip": zipped({"z.jpg": picture(4)})})["report"] == {
        "again/z.jpg": "It is an exact copy of Süd/人.jpg."
    }


def test_near_duplicates_point_at_the_first_and_are_judged_again_when_it_goes(
    upload, dataset, lead, run_jobs
):
    def flags():
        return dict(dataset.frames.values_list("name", "duplicate_of__name"))

    upload({"a.jpg": picture(1, (640, 480)), "other.jpg": picture(2, (640, 480))})
    done = upload({"b.jpg": picture(1, (1280, 960)), "c.jpg": picture(1, (640, 480), quality=40)})
    assert done["near_duplicates"] == 2
    assert flags() == {"a.jpg": None, "other.jpg": None, "b.jpg": "a.jpg", "c.jpg": "a.jpg"}
    lead.delete(f"/api/frames/{dataset.frames.get(name='a.jpg').pk}/")
    run_jobs()
    assert flags() == {"other.jpg": None, "b.jpg": None, "c.jpg": "b.jpg"}


def test_a_sideways_photo_is_served_upright_and_may_be_cached(upload, dataset, lead):
    exif = Image.Exif()
    exif[0x0112] = 6
    upload({"phone.jpg": picture(1, (1600, 1200), exif=exif)})
    [frame] = lead.get(f"/api/datasets/{dataset.pk}/frames/").json()["results"]
    assert [frame[key] for key in ("width", "height", "source_width", "source_height")] == [
        432,
        576,
        1200,
        1600,
    ]
    task = lead.post(f"/api/frames/{frame['id']}/task/").json()
    for url, size in (
        (frame["image"], (432, 576)),
        (task["image"], (432, 576)),
        (frame["thumbnail"], (216, 288)),
    ):
        reply = lead.get(url, headers={"Accept": "image/webp"})
        image = Image.open(io.BytesIO(reply.getvalue()))
        assert (image.size, image.getexif().get(0x0112)) == (size, None)
        assert reply["Cache-Control"].startswith("private, max-age=")


def test_cameras_times_and_splits_come_from_folders_names_and_exif(upload, dataset, camera):
    Camera.objects.create(site=camera.site, name="Gate 12", clock_correction_s=60)
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2026:07:01 12:00:00"
    expected = {
        "GATE_1/2026-07-01 08.00.00.jpg": ("Gate 1", "2026-07-01 07:00:00"),
        "gate12_20260105_080000.jpg": ("Gate 12", "2026-01-05 08:01:00"),
        "val/Gate 1/2026/01/05/093000.jpg": ("Gate 1", "2026-01-05 09:30:00"),
        "day first/13-02-2026 10-00-00.jpg": (None, "2026-02-13 10:00:00"),
        "day first/01-02-2026 10-00-00.jpg": (None, "2026-02-01 10:00:00"),
        "unclear/01-02-2026 10-00-00.jpg": (None, None),
        "twice/2026-10-25 01-30-00.jpg": (None, None),
        "holiday/IMG_0001.jpg": (None, None),
    }
    done = upload(pictures(*expected) | {"photo.jpg": picture(99, exif=exif)})
    assert details(dataset) == expected | {"photo.jpg": (None, "2026-07-01 11:00:00")}
    assert "2 January 2026 or 1 February 2026" in done["report"]["unclear/01-02-2026 10-00-00.jpg"]
    assert "came twice" in done["report"]["twice/2026-10-25 01-30-00.jpg"]
    assert (done["with_camera"], done["with_time"], Camera.objects.count()) == (3, 6, 2)
    assert dataset.frames.get(split="val").name.startswith("val/")


def test_options_name_the_camera_and_the_order_of_dates(upload, dataset, camera):
    files = pictures("Hall/2026-01-05/images/1.jpg", "Hall/2.jpg", "01-02-2026 10-00-00.jpg")
    done = upload(files, folders_are_cameras=True, camera_name="gate 1", date_order="mdy")
    assert [details(dataset)[name] for name in files] == [
        ("Hall", None),
        ("Hall", None),
        ("Gate 1", "2026-01-02 10:00:00"),
    ]
    assert "Added the camera" in done["report"][""]


def test_chunks_may_be_repeated_but_not_left_out(lead, dataset, upload):
    begun, content = lead.post(f"/api/datasets/{dataset.pk}/stills/", {}, format="json").json(), picture(1)

    def put(start, end, name="a.jpg"):
        query = {"name": name, "size_bytes": len(content), "offset": start}
        url = f"/api/stills/{begun['id']}/files/"
        return lead.put(url, content[start:end], content_type="image/any", query_params=query).status_code

    assert lead.post(f"/api/stills/{begun['id']}/start/").status_code == 400
    assert [put(0, 100), put(200, 300), put(0, 100), put(100, None), put(100, None)] == [
        204,
        400,
        204,
        204,
        204,
    ]
    assert [put(0, 100, "half.jpg"), put(0, None, "../a.jpg"), put(0, None, "/")] == [204, 400, 400]
    assert upload({}, to=begun)["report"] == {"half.jpg": "It did not arrive in full."}
    assert dataset.frames.get().image.read() == content
    assert put(0, None, "late.jpg") == 400


def test_one_request_can_carry_the_files(lead, dataset, run_jobs):
    files = [SimpleUploadedFile("a.jpg", picture(seed)) for seed in (1, 2)]
    reply = lead.post(f"/api/datasets/{dataset.pk}/stills/", {"files": files, "camera_name": "Hall"})
    run_jobs()
    assert details(dataset) == {"a.jpg": ("Hall", None), "a (2).jpg": ("Hall", None)}
    assert "Added the camera" in lead.get(reply.json()["url"]).text


def test_a_job_that_broke_goes_on_and_reports_nothing_twice(
    upload, dataset, run_jobs, monkeypatch, committed, stored
):
    monkeypatch.setattr(stills, "BATCH", 2)
    fail_once(monkeypatch, stills, "create_frames", on_call=2)
    done = upload(pictures(*(f"{n}.jpg" for n in range(5))) | {"notes.txt": "hello"})
    assert (done["job"]["state"], done["added"]) == ("failed", 2)
    retry(Job.objects.get(), "")
    with committed():
        run_jobs()
    finished = dataset.still_uploads.get()
    assert (finished.added, finished.skipped, finished.remarks.count(), len(stored())) == (5, 1, 1, 5)


@pytest.mark.parametrize(("name", "cause"), [("a.rar", "Unpack it"), ("a.pdf", "not an image")])
def test_an_upload_without_images_fails_with_the_cause(upload, name, cause):
    job = upload({name: "hello"})["job"]
    assert (job["state"], cause in job["message"]) == ("failed", True)
