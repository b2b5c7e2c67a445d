import pytest
from playwright.sync_api import expect

from tests.browser.editor.desk import person

CYAN = [46, 230, 255, 255]


def test_one_box_proposes_the_others_and_nested_boxes_join_their_person(desk):
    desk.claim().open()
    desk.drag(20, 20, 120, 280)
    desk.click(540, 20)  # Drawing stays on, and two clicks do as well as a drag.
    desk.click(640, 280)
    first, second = desk.people
    assert first["origins"] == {"body": "drawn", "head_shoulder": "model", "head": "model"}
    assert first["head"] == pytest.approx([53, 20, 87, 60], abs=4)
    assert second["body"] == [540, 20, 640, 280]

    desk.press("3")
    desk.drag(50, 20, 90, 62)  # It starts on the body's edge, which must not catch the pointer.
    desk.press("2")
    desk.drag(30, 20, 110, 100)
    first, _ = desk.stored()["people"]
    assert [first[part] for part in first["origins"]] == [
        [20, 20, 120, 280],
        [30, 20, 110, 100],
        [50, 20, 90, 62],
    ]
    assert set(first["origins"].values()) == {"drawn"}
    assert desk.ink_at("labels", 640, 200) == CYAN

    desk.press("3")
    desk.drag(300, 10, 334, 50)
    assert desk.people[2]["body"] == pytest.approx([265, 10, 369, 270], abs=1)


@pytest.mark.parametrize("zoom", [1, 4])
def test_the_size_rule_is_in_frame_pixels_and_offers_a_head_point(desk, zoom):
    desk.claim().open()
    desk.read(f"editor.view.zoomBy({zoom} / editor.view.scale)")
    expect(desk.page.locator("#zoom")).to_have_text(f"{zoom}00%")
    desk.stop_completing()
    desk.press("3")
    desk.drag(300, 250, 320, 279)
    desk.see("Too small: 20 × 29 px")  # noqa: RUF001
    desk.see(desk.task["size_rule"])
    assert desk.people == []
    desk.press("Enter")
    desk.drag(380, 250, 400, 280)
    small, large = desk.stored()["people"]
    assert (small["head"], small["point"], large["head"]) == (None, [310, 264.5], [380, 250, 400, 280])

    desk.press("Alt+ArrowUp")
    desk.see("Too small: 20 × 29 px")  # noqa: RUF001
    assert desk.people[1]["head"] == [380, 250, 400, 280]


def test_a_drag_up_and_left_past_the_edge_gives_a_positive_box_inside_the_frame(desk):
    desk.claim().open()
    desk.drag(60, 150, -40, -30)
    desk.press("Shift+A", "v")
    desk.drag(30, 120, -200, -100)
    assert desk.stored()["people"][0]["body"] == [0, 0, 60, 150]
    desk.drag(60, 100, 900, 100)
    assert desk.stored()["people"][0]["body"] == [0, 0, 704, 150]


def test_parts_are_unlinked_relinked_and_deleted(desk):
    both = person("a", body=[100, 100, 180, 300], head=[125, 100, 155, 135])
    desk.claim(both, person("b", body=[300, 100, 380, 300])).open()
    desk.click(140, 118)
    desk.press("u")
    assert [sorted(one["origins"]) for one in desk.people] == [["body"], ["body"], ["head"]]
    desk.press("g")
    desk.click(340, 200)
    assert [sorted(one["origins"]) for one in desk.people] == [["body"], ["body", "head"]]

    desk.press("Control+a", "g")
    desk.see("A person has only one body")
    desk.click(140, 118)
    desk.press("Delete")
    assert [sorted(one["origins"]) for one in desk.people] == [["body"], ["body"]]
    desk.press("Control+z")
    desk.click(340, 200)
    desk.press("Shift+Delete")
    assert [sorted(one["origins"]) for one in desk.people] == [["body"], ["head"]]
    desk.press("Control+a", "g")
    (one,) = desk.stored()["people"]
    assert (one["body"], one["head"]) == (both["body"], both["head"])


def test_keys_select_move_flag_hide_lock_and_undo(desk):
    desk.claim(
        *(person(n, body=[x, 100, x + 60, 260], point=[x + 30, 110]) for n, x in enumerate((50, 200, 500)))
    )
    desk.open()
    desk.press("Tab", "Tab", "q", "ArrowRight", "ArrowRight", "Shift+ArrowDown")
    second = desk.people[1]
    assert (second["occluded"], second["body"], second["point"]) == (True, [202, 110, 262, 270], [232, 120])
    expect(desk.page.get_by_role("option", selected=True)).to_have_text("2occluded")
    desk.press("Control+z")
    assert desk.people[1]["body"] == [200, 100, 260, 260]
    desk.press("Control+Shift+z", "Control+z", "w", "ArrowUp")
    assert (desk.people[1]["body"][1], desk.people[1]["point"]) == (100, [230, 109])

    desk.drag(20, 50, 300, 300)
    desk.drag(80, 200, 100, 230)
    assert [one["body"][:2] for one in desk.people] == [[70, 130], [220, 130], [500, 100]]
    desk.press("l", "Delete", "ArrowLeft")
    desk.drag(100, 230, 150, 230)
    assert [one["body"][0] for one in desk.people] == [70, 220, 500]

    assert desk.ink_at("labels", 560, 200) == CYAN
    desk.press("Shift+1")
    assert desk.ink_at("labels", 560, 200)[3] == 0
    desk.press("Shift+1")
    desk.page.get_by_role("option").last.click()
    desk.press("h")
    assert desk.ink_at("hand", 560, 200)[3] == 0
    desk.press("h", "Delete", "n")
    expect(desk.button("Body")).to_have_attribute("aria-pressed", "true")
    desk.press("5")
    desk.drag(400, 10, 420, 20)
    desk.press("4")
    desk.click(600, 400)
    stored = desk.stored()
    assert stored["ignored"] == [[400, 10, 420, 20]]
    assert [one["point"] for one in stored["people"]] == [
        [100, 140],
        [250, 139],
        pytest.approx([600, 400], abs=1),
    ]


def test_the_view_zooms_at_the_pointer_pans_and_brightens(desk):
    desk.claim().open()
    spot, scale = desk.on_screen(500, 200), desk.read("editor.view.scale")
    desk.page.mouse.move(*spot)
    assert desk.ink_at("hand", 100, 200)[3] > 0  # the crosshair
    desk.page.mouse.wheel(0, -500)
    expect(desk.page.locator("#zoom")).to_have_text(f"{scale * 2.71828:.0%}")
    assert desk.on_screen(500, 200) == pytest.approx(spot, abs=2)
    target = desk.on_screen(480, 210)
    desk.drag(500, 200, 480, 210, button="right")
    assert desk.on_screen(500, 200) == pytest.approx(target, abs=1)
    desk.page.keyboard.down("Space")
    desk.drag(500, 200, 450, 150)
    desk.page.keyboard.up("Space")
    desk.press("0")
    assert (desk.read("editor.view.scale"), desk.people) == (scale, [])

    desk.button("Adjust").click()
    desk.page.get_by_label("Brightness").fill("2")
    desk.page.get_by_label("Contrast").fill("1.5")
    desk.open()
    expect(desk.page.locator("#picture")).to_have_css("filter", "brightness(2) contrast(1.5)")
    desk.press("?")
    expect(desk.page.get_by_role("dialog")).to_contain_text("Accept all proposals")
    desk.press("Escape", "i")
    desk.see("A reflection in glass")


def test_fingers_and_a_pen_draw_and_two_fingers_zoom(desk_of):
    desk = desk_of("annotator", has_touch=True, viewport={"width": 820, "height": 1100}).claim().open()
    device = desk.page.context.new_cdp_session(desk.page)

    def touch(kind, *xy):
        points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(zip(xy[::2], xy[1::2], strict=True))]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def swipe(start, end):
        touch("Start", *start)
        touch("Move", *end)
        touch("End")

    swipe(desk.on_screen(100, 100), desk.on_screen(160, 260))
    scale = desk.read("editor.view.scale")
    swipe([350, 400, 450, 400], [300, 400, 500, 400])
    assert desk.read("editor.view.scale") == pytest.approx(2 * scale, rel=0.02)
    desk.press("0")
    x1, y1, x2, y2 = desk.on_screen(300, 100, 360, 260)
    for kind, x, y in (("Pressed", x1, y1), ("Moved", x2, y2), ("Released", x2, y2)):
        pen = {"type": f"mouse{kind}", "x": x, "y": y, "button": "left", "pointerType": "pen"}
        device.send("Input.dispatchMouseEvent", pen)
    swipe(desk.on_screen(500, 100), desk.on_screen(560, 260))  # With a pen about, a finger only pans.
    desk.button("Accept all").tap()
    assert [one["body"] for one in desk.stored()["people"]] == [[100, 100, 160, 260], [300, 100, 360, 260]]


@pytest.mark.parametrize("boxes", [225, 1000])
def test_in_a_crowd_a_drag_repaints_only_what_moves(desk, boxes):
    corners = [(n % 50 * 13, n // 50 * 20) for n in range(boxes)]
    desk.claim(*(person(n, body=[x, y, x + 12, y + 30]) for n, (x, y) in enumerate(corners))).open()
    desk.drag(6, 8, 100, 500, release=False)
    assert desk.ink_at("hand", 94, 507) == CYAN
    desk.read(
        "void (document.querySelector('#labels').getContext('2d').reset = () => { window.again = true })"
    )
    desk.page.mouse.move(*desk.on_screen(200, 500))
    assert desk.ink_at("hand", 194, 507) == CYAN
    assert not desk.page.evaluate("window.again")
    desk.read("delete document.querySelector('#labels').getContext('2d').reset")
    desk.page.mouse.up()
    desk.press("+", "0", "1")
    desk.drag(500, 450, 540, 560)
    people = desk.stored()["people"]
    assert (len(people), people[0]["body"]) == (boxes + 1, [194, 492, 206, 522])
    assert desk.page.get_by_role("option").count() < 40
    expect(desk.page.get_by_role("option", selected=True)).to_contain_text(str(boxes + 1))
