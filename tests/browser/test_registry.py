from playwright.sync_api import expect

SEED = """
from footage.cameras import camera_named
from tests.training.registry.making import make_dataset, make_model
make_dataset('Registry test', range(2))
print(make_model('Steady <30>').pk, camera_named('Registry gate').pk)
"""


def test_a_model_is_compared_activated_rolled_back_and_sent_round(portal, page):
    model, camera = portal.shell(SEED).split()
    portal.sign_in(page, "ml")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{portal.url}/models/{model}/activate/")
    page.get_by_label("Use it for").select_option(camera)
    expect(page.get_by_role("button", name="Activate for Registry gate")).to_be_visible()
    expect(page.get_by_text("has not been compared").first).to_be_visible()

    page.get_by_role("link", name="Compare them").first.click()
    page.get_by_label("Dataset", exact=True).select_option(label="Registry test")
    page.get_by_role("button", name="Evaluate").click()
    expect(page.get_by_role("row", name="Mean absolute error")).to_contain_text("Best: 0.000", timeout=90_000)
    page.get_by_role("img", name="Body precision and recall").press("End")
    expect(page.locator("line-plot .legend")).to_contain_text("Steady <30>")

    page.goto(f"{portal.url}/models/{model}/activate/?camera={camera}")
    page.get_by_role("button", name="Activate for Registry gate").click()
    expect(page.get_by_text("In use: Registry gate")).to_be_visible()
    page.get_by_role("button", name="Roll back").first.click()
    expect(page.get_by_text("Rolled back the counter and detector of Registry gate.")).to_be_visible()

    page.get_by_role("link", name="all of Registry test").first.click()
    expect(page.locator(".case").first.get_by_role("link", name="in the editor")).to_be_visible()
    page.get_by_label("Labelled", exact=True).uncheck()
    expect(page.locator(".case g.true").first).to_be_hidden()

    page.goto(f"{portal.url}/models/{model}/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    page.goto(f"{portal.url}/models/upload/")
    page.get_by_label("Bundle").set_input_files(download.value.path())
    page.get_by_label("Name").fill("Steady again")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("heading", name="Steady again")).to_be_visible(timeout=90_000)
