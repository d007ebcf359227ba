import pytest
from support import ASYMMETRIC

import hedgerow as hr

# How the pages of version 0.1.0 begin.
RELEASED = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; \
script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>kuhn</title>
"""


@pytest.mark.parametrize("text", ["", RELEASED, RELEASED.replace("\n", "\r\n")])
def test_a_page_replaces_a_page(tmp_path, text):
    path = tmp_path / "page.html"
    path.write_bytes(text.encode())
    for name in ("first", "second"):
        hr.solve(hr.games.MatrixGame(ASYMMETRIC, name=name)).report(path)
        assert f"<h1>{name}</h1>" in path.read_text()


@pytest.mark.parametrize("text", ["1,2\n3,4\n", "<!doctype html>\n<title>My thesis</title>"])
def test_any_other_file_is_kept_before_any_work(tmp_path, text):
    path = tmp_path / "mine.html"
    path.write_text(text)
    with pytest.raises(hr.HedgerowError, match="not a page that Hedgerow wrote"):
        hr.solve("kuhn").report(path, "no such move")
    assert path.read_text() == text
