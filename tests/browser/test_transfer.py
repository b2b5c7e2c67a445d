import json

from playwright.sync_api import expect

from tests.vision.formats.sets import coco, folder, jpeg, unzipped

BOXES = {
    "quai é.jpg": [("Commuter", [20, 10, 40, 80]), ("head", [30, 10, 20, 22])],
    "empty.jpg": [],
    "gone.jpg": [("Commuter", [20, 10, 40, 80])],
}


def test_a_folder_is_previewed_mapped_imported_and_exported(page, portal, tmp_path):
    files = {"labels.json": coco(BOXES), "images/quai é.jpg": jpeg(10), "images/empty.jpg": jpeg(20)}
    portal.sign_in(page, "lead")
    page.goto(f"{portal.url}/datasets/import/")
    page.get_by_label("Choose a folder").set_input_files(folder(tmp_path / "Rush hour", files))

    drawn = page.locator(".samples [data-class=Commuter]")
    expect(drawn).to_have_attribute("data-part", "")
    expect(page.get_by_text("not mapped are left out")).to_be_visible()
    expect(page.get_by_text("labels.json, gone.jpg")).to_be_visible()
    assert "Rush hour" not in page.request.get(f"{portal.url}/api/datasets/").text()
    page.get_by_role("combobox", name="Commuter").select_option("Body")
    expect(drawn).to_have_attribute("data-part", "body")
    page.get_by_role("button", name="Import").click()

    expect(page.get_by_text("Imported 2 of 3 COCO labels")).to_be_visible()
    page.get_by_role("link", name="Open the dataset").click()
    page.get_by_role("link", name="Export").click()
    page.get_by_role("button", name="Export 2 frames").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    exported = unzipped(download.value.path().read_bytes())
    assert exported["images/unsplit/quai é.jpg"] == files["images/quai é.jpg"]
    rows = json.loads(exported["annotations/instances_unsplit.json"])["annotations"]
    found = [(row["group_id"], row["category_id"], row["bbox"]) for row in rows]
    assert found == [(1, 1, [20, 10, 40, 80]), (1, 3, [30, 10, 20, 22])]
