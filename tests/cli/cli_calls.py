"""Call the `tabletune` command: in this process where that will do, since a new one takes a second to start."""

import json
import shlex
import sys

from typer.testing import CliRunner

from tabletune.cli.commands import app

COMMAND = [sys.executable, "-m", "tabletune.cli"]


def tabletune(line, code=0):
    result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def as_json(line):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(tabletune(f"{line} --json").stdout, parse_constant=refuse)
