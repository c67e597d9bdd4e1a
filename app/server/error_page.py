"""The page for a request that cannot be served. It shows both languages and needs no other file."""

from jinja2 import Template

from ..messages import texts_of

_PAGE = Template(
    """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{{ status }} · ES Lab</title>
<style>
body { font: 1.05rem/1.7 system-ui, sans-serif; max-width: 34rem; margin: 14vh auto }
main { padding: 0 1.5rem }
h1 { font-size: 1rem; font-weight: 600; opacity: .7; letter-spacing: .04em }
p { margin: 2rem 0 }
a { display: block; width: fit-content; padding: .4rem 0; color: inherit }
</style>
<main>
<h1>ES Lab · {{ status }}</h1>
{% for lang in ("ja", "en") %}
<p lang="{{ lang }}">{{ cause[lang] }} <a href="{{ home }}?lang={{ lang }}">{{ back[lang] }}</a></p>
{% endfor %}
</main>
</html>""",
    autoescape=True,
)


def error_page(status: int, home: str) -> str:
    texts = texts_of("errors")
    cause = texts.get(f"error_{status}", texts["error_500" if status >= 500 else "error_400"])
    return str(_PAGE.render(status=status, cause=cause, back=texts["error_back"], home=home))
