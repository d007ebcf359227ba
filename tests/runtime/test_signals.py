import os
import signal
import subprocess
import sys

import pytest

PROGRAM = """
import signal, sys
from hedgerow.files.disk import claimed, write_text
from hedgerow.runtime.signals import held_interrupt, interrupt_on_termination
number = int(sys.argv[1])
signal.signal(number, signal.SIG_DFL)
{setup}
with claimed("run"), held_interrupt() as heard:
    signal.raise_signal(number)
    write_text("run", str(len(heard)))
signal.raise_signal(number)
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize(
    ("setup", "held", "ends"),
    [
        ("", 1, True),
        ("interrupt_on_termination()", 1, False),
        ("signal.signal(number, signal.SIG_IGN); interrupt_on_termination()", 0, False),
        ("signal.signal(number, lambda *heard: None)", 0, False),
    ],
)
def test_a_request_to_stop_waits_for_the_save(tmp_path, number, setup, held, ends):
    command = [sys.executable, "-c", PROGRAM.format(setup=setup), str(int(number))]
    assert subprocess.run(command, cwd=tmp_path).returncode == (-number if ends else 0)
    assert os.listdir(tmp_path) == ["run"] and (tmp_path / "run").read_text() == str(held)
