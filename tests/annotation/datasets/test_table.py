import pytest

from footage.models import Camera
from tests.annotation.datasets.pictures import details, picture, pictures, zipped

STILLS = pictures("set/a.jpg", "set/Süd 2.jpg")
CLEAN = "file,camera,time\na.jpg,Gate 1,2026-02-03 09:05:00\nSüd 2.jpg,Gate 1,2026-07-13 14:30:00\n"
RIGHT = {"set/a.jpg": ("Gate 1", "2026-02-03 09:05:00"), "set/Süd 2.jpg": ("Gate 1", "2026-07-13 13:30:00")}


def timed(first, second):
    return CLEAN.replace("2026-02-03 09:05:00", f'"{first}"').replace("2026-07-13 14:30:00", f'"{second}"')


SAME = {
    "clean": CLEAN,
    "excel": CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
    "windows": CLEAN.encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title and gaps": "Stills, July,\n,,\n\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "spaces and case": CLEAN.upper().replace(",", " , "),
    "other headings": CLEAN.replace("file,camera,time", "File Name,Camera_ID,Date/Time (local)"),
    "paths": CLEAN.replace("a.jpg", r"C:\Users\x\set\a.jpg").replace("Süd 2.jpg", "./Su\u0308d 2"),
    "repeated": CLEAN + CLEAN,
    "two columns": "Time,Date,Image,Cam\n9:05,03.02.2026,a.jpg,gate1\n2:30 PM,13.07.2026,Süd 2.jpg,gate_1\n",
    "utc heading": CLEAN.replace("time", "time_utc").replace("14:30", "13:30"),
    "zone column": CLEAN.replace("time", "time,Time zone").replace("14:30:00", "15:30:00,Europe/Paris"),
    "day first": timed("03/02/2026 09:05", "13/07/2026 14:30"),
    "short years": timed("03/02/26 09:05", "13/07/26 14:30 bst"),
    "month first": timed("2/3/26 9:05 AM", "7/13/26 2:30 PM"),
    "month names": timed("03-Feb-26 09:05", "Monday, July 13th, 2026 at 2:30 pm"),
    "offsets": timed("2026-02-03T09:05:00.000Z", "2026-07-13 08:30:00 -05:00"),
    "zone names": timed("2026/2/3 10:05 GMT+1", "13 Jul 2026 14:30 BST"),
    "numbers": timed("46056.378472222", "1783949400"),
    "cameras' own": timed("2026:02:03 09:05:00", "20260713_143000"),
    "unformatted": "file,camera,date,time\na.jpg,\uff27ate 1,46056,0.378473\nSüd 2,Gate 1.,46216,14:30\n",
    "no colons": timed("03 02 2026 09h05", "13.07.2026 14-30-00"),
    "chinese": timed("2026年2月3日 9:05", "20260713143000"),
}


@pytest.mark.parametrize("table", SAME.values(), ids=SAME)
def test_a_csv_as_people_save_it_gives_the_same_as_a_clean_one(upload, dataset, camera, table):
    done = upload(STILLS | {"set/List.CSV": table})
    assert (done["job"]["message"], done["report"], details(dataset)) == ("", {}, RIGHT)


UNCLEAR = [
    (
        timed("03/02/2026 09:05", "04/02/2026 09:05"),
        "row 2: 03/02/2026 09:05 could be 3 February 2026 or 2 March",
    ),
    (timed("13/02/2026 09:05", "02/14/2026 09:05"), "row 3: its date is not in the order of the others"),
    (timed("2026-02-30 09:05", ""), "row 2: “2026-02-30 09:05” is not a date and time"),
    (timed("03 02 2026 09:05", ""), "could be 3 February 2026 or 2 March"),
    (timed("26-07-13 09:05", ""), "could be 26 July 2013 or 13 July 2026"),
    (timed("09:05", ""), "row 2: “09:05” is not a date and time"),
    (timed("", "2026-10-25 01:30"), "row 3: 01:30 came twice"),
    (timed("", "2026-07-13 14:30 EST"), "row 3: “EST” is not the camera's time zone"),
    (CLEAN + "a.jpg,Hall,\n", "row 4 is about the same file as list.csv, row 2"),
    (CLEAN + "a.jpg,Gate 1,July 13, 2026 14:30\n", "row 4 has more cells"),
    (CLEAN.replace("Gate", '"Gate', 1), "row 2 has a quotation mark that is not closed"),
    ("file,split\na.jpg,most\n", "row 2: the split “most”"),
    ("file,time,Time\n", "two columns"),
    ("a.jpg,Gate 1\n", "no header row"),
]


@pytest.mark.parametrize(("table", "message"), UNCLEAR, ids=[message for _, message in UNCLEAR])
def test_an_unclear_csv_names_row_and_cause_and_nothing_is_added(upload, dataset, camera, table, message):
    done = upload(STILLS | {"list.csv": table})
    assert message in done["job"]["message"]
    assert (dataset.frames.count(), Camera.objects.count()) == (0, 1)


def test_after_a_refusal_the_order_is_chosen_without_sending_the_stills_again(upload, dataset, camera, lead):
    failed = upload(STILLS | {"list.csv": timed("03/02/2026 09:05", "")})
    assert "Choose the order of dates" in lead.get(failed["url"]).text
    upload({}, to=failed, date_order="dmy")
    assert details(dataset)["set/a.jpg"] == RIGHT["set/a.jpg"]


def test_a_name_in_several_folders_needs_its_folder_or_its_camera(upload, dataset):
    files = {"all.zip": zipped(pictures("north/1.jpg", "south/1.jpg"))}
    failed = upload(files | {"list.csv": "file,camera\n1.jpg,Hall\n"})
    assert "could be all/north/1.jpg or all/south/1.jpg" in failed["job"]["message"]
    done = upload({"list.csv": "file,camera,notes\n1.jpg,South,\nwest/1.jpg,Hall,\n"}, to=failed)
    assert details(dataset) == {"north/1.jpg": (None, None), "south/1.jpg": ("South", None)}
    assert "Row 3: “west/1.jpg” is neither in the upload" in done["report"]["list.csv"]


@pytest.mark.parametrize("with_stills", [{}, STILLS])
def test_a_csv_may_come_after_its_stills(upload, dataset, camera, with_stills):
    upload(STILLS)
    assert upload(with_stills | {"list.csv": CLEAN})["updated"] == 2
    assert details(dataset) == RIGHT


def test_a_day_without_a_time_is_reported_and_not_taken_for_midnight(upload, dataset):
    done = upload({"a.jpg": picture(1), "list.csv": "file,date\na.jpg,2026-02-03\n"})
    assert "row 2 has no time of day" in done["report"]["a.jpg"]
    assert details(dataset) == {"a.jpg": (None, None)}


def test_what_a_csv_holds_to_no_effect_is_reported(upload):
    tables = {"empty.csv": "file,time\n", "wide.csv": "file,time,Weather\na.jpg,,wet\n"}
    assert upload({"a.jpg": picture(1)} | tables)["report"] == {
        "empty.csv": "It has no rows under its header.",
        "wide.csv": "These columns are not used: Weather.",
    }
