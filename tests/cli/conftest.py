import sys
from types import SimpleNamespace

import pytest

from hedgerow.cli import app, output


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run the command in this process, in the test's own folder, which is also its home."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(app.streams, "make_forgiving", lambda: None)
    monkeypatch.setattr(app, "interrupt_on_termination", lambda: None)

    def run(*arguments):
        output.survived.clear()
        monkeypatch.setattr(sys, "argv", ["hedgerow", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            app.main()
        stdout, stderr = capsys.readouterr()
        return SimpleNamespace(returncode=ended.value.code, stdout=stdout, stderr=stderr)

    return run
