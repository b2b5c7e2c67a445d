import pytest

from annotation.editor.guide import MAX_LENGTH, STANDARD, sections
from tests.annotation.labelling import Tab

GUIDE = "/labelling/guide/"


def test_a_leads_text_reaches_the_editor_as_text_and_can_be_taken_back(three_frames, lead, annotator):
    assert lead.post(GUIDE, {"key": "body", "text": "<b>Größe</b> {{ 7 }}\r\nNo prams"}).status_code == 302
    for path in (GUIDE, Tab.next(annotator).task["url"]):
        page = annotator.get(path).text
        assert "&lt;b&gt;Größe&lt;/b&gt; {{ 7 }}\nNo prams" in page
        assert page.count('class="drawing"') == len(STANDARD)
        assert 'name="version"' not in page
    lead.post(GUIDE, {"key": "body", "text": " ", "version": sections()[0].version})
    assert sections() == list(STANDARD)


def test_the_second_of_two_leads_is_told_and_keeps_their_text(lead):
    lead.post(GUIDE, {"key": "head", "text": "The first text"})
    reply = lead.post(GUIDE, {"key": "head", "text": "The second text"})
    assert reply.status_code == 400
    assert all(text in reply.text for text in ("just changed", "The first text", "The second text"))


@pytest.mark.parametrize(("key", "text"), [("legs", "x"), ("body", "x" * (MAX_LENGTH + 1)), ("body", "\0")])
def test_bad_text_is_refused(lead, key, text):
    assert lead.post(GUIDE, {"key": key, "text": text}).status_code == 400
    assert sections() == list(STANDARD)


def test_the_editor_page_takes_a_fixed_number_of_queries(three_frames, lead, django_assert_num_queries):
    url = Tab.next(lead).task["url"]
    for section in STANDARD:
        lead.post(GUIDE, {"key": section.key, "text": "Rewritten"})
    with django_assert_num_queries(4):
        assert lead.get(url).text.count("Rewritten") == len(STANDARD)
