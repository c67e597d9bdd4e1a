import pytest

from tests.browser.lab import DESKTOP, LabPage


@pytest.fixture
def open_lab(server, browser):
    """Opens a link in a fresh profile. The test fails on any script error or foreign request."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith((server.url, "data:", "blob:")):
            faults.append(request.url)

    def open_link(link=None, *, prepare=None, **options):
        contexts.append(browser.new_context(**{"viewport": DESKTOP, "locale": "en", **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        if prepare:
            prepare(page)
        return LabPage(page).open(server.url, {"seed": 1} if link is None else link)

    yield open_link
    for context in contexts:
        context.close()
    assert not faults
