import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import settings

from acomtr.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run the command line in this process, in an empty folder: `command("solve", "zoo")`."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def process(tmp_path):
    """Start the command line as a real process, for signals, pipes and locks."""
    started = []

    def start(*words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        line = [sys.executable, "-m", "acomtr", *map(str, words)]
        started.append(subprocess.Popen(line, **{"cwd": tmp_path, **pipes, **options}))
        return started[-1]

    yield start
    for each in started:
        with each:
            each.kill()
