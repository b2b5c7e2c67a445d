from playwright.sync_api import expect

RUNNING = "state='running', attempt=1, progress=0.25, heartbeat_at=timezone.now()"


def test_a_job_page_follows_its_job_and_cancels_it(portal, page):
    portal.sign_in(page, "admin")
    create = f"Job.objects.create(title='Long job', queue='training', {RUNNING}).pk"
    pk = portal.shell(f"from django.utils import timezone; print({create})")
    page.goto(f"{portal.url}/jobs/{pk}/")
    expect(page.get_by_text("25%")).to_be_visible()
    page.get_by_role("button", name="Cancel job").focus()

    portal.shell(
        f"Job.objects.filter(pk={pk}).update(progress=0.5); LogLine(job_id={pk}, text='Halfway').save()"
    )
    expect(page.get_by_text("Halfway")).to_be_visible()
    expect(page.get_by_text("50%")).to_be_visible()

    page.keyboard.press("Enter")
    expect(page.get_by_text("Cancelled by admin")).to_be_visible()
    expect(page.get_by_role("button", name="Retry")).to_be_visible()
