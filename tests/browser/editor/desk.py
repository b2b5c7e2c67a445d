"""One person at the editor, driven as a user would, in the frame's own pixels."""

from playwright.sync_api import expect

CSRF = "e" * 32
PATIENCE_MS = 30_000
EDITOR = "(await import('/static/js/editor/page.js')).editor"


def person(name, origin="drawn", **parts):
    return {"id": name, **parts, "origins": dict.fromkeys(parts, origin)}


class Desk:
    def __init__(self, page, url, world, who):
        self.page, self.url, self.world, self.name = page, url, world, world[who]["name"]
        cookies = {"crowdlens_session": world[who]["session"], "crowdlens_csrf": CSRF}
        page.context.add_cookies(
            [{"name": name, "value": text, "url": url} for name, text in cookies.items()]
        )

    def api(self, path, method="GET", body=None):
        options = {"method": method, "data": body, "headers": {"X-CSRFToken": CSRF}}
        reply = self.page.request.fetch(f"{self.url}/api/{path}", **options)
        assert reply.ok, reply.text()
        return reply.json()

    def claim(self, *people, queue="next"):
        self.task = self.api(f"queue/{queue}/", "POST", {"dataset": self.world["dataset"]})
        if people:
            self.api(f"tasks/{self.task['id']}/labels/", "PUT", {"base": 0, "labels": {"people": people}})
        return self

    def open(self, page=None):
        self.page = page or self.page
        self.page.goto(self.url + self.task["url"])
        expect(self.page.locator("#stage")).to_be_focused(timeout=PATIENCE_MS)
        return self

    def read(self, expression):
        return self.page.evaluate(f"async () => {{ const editor = {EDITOR}; return {expression}; }}")

    @property
    def people(self):
        return self.read("editor.labels.people")

    def stored(self):
        """What the server holds, once the page says that it has saved."""
        self.press("Control+s")
        self.wait_for_state("Saved")
        return self.api(f"tasks/{self.read('editor.task.id')}/")["labels"]

    def wait_for_state(self, text):
        expect(self.page.locator("#save-state")).to_have_text(text, timeout=PATIENCE_MS)

    def on_screen(self, *numbers):
        corner = "document.querySelector('#stage').getBoundingClientRect()"
        return self.read(
            f"editor.view.toScreen({list(numbers)}).map((v, i) => v + {corner}[i % 2 ? 'y' : 'x'])"
        )

    def drag(self, *corners, release=True, button="left"):
        x1, y1, x2, y2 = self.on_screen(*corners)
        self.page.mouse.move(x1, y1)
        self.page.mouse.down(button=button)
        self.page.mouse.move(x2, y2)
        if release:
            self.page.mouse.up(button=button)

    def click(self, x, y, **options):
        self.page.mouse.click(*self.on_screen(x, y), **options)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def see(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible(timeout=PATIENCE_MS)

    def wait_for_frame(self, other_than):
        expect(self.page).not_to_have_url(self.url + other_than["url"], timeout=PATIENCE_MS)
        self.wait_for_prefetch()

    def wait_for_prefetch(self):
        expect(self.page.locator("body")).not_to_have_attribute("data-ahead", "loading", timeout=PATIENCE_MS)

    def stop_completing(self):
        self.button("Adjust").click()
        self.page.get_by_label("Propose a person's other boxes").uncheck()
        self.button("Adjust").click()

    def ink_at(self, layer, x, y):
        """The strongest colour that a layer has within a few pixels of a spot, as red, green, blue, alpha."""
        return self.read(f"""(async () => {{
            await new Promise(requestAnimationFrame);
            const [x, y] = editor.view.toScreen([{x}, {y}]);
            const context = document.querySelector("#{layer}").getContext("2d");
            const {{data}} = context.getImageData(x - 2, y - 2, 5, 5);
            const pixels = Array.from({{length: 25}}, (_, n) => [...data.slice(4 * n, 4 * n + 4)]);
            return pixels.sort((a, b) => b[3] - a[3])[0];
        }})()""")
