"""Print the plan of a .sql file as JSON, with its tables and conditions in no order."""

import argparse
import json
import sys
from pathlib import Path

from opsweep.errors import InputError

_LARGEST_FILE = 2**20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)


def run(arguments: argparse.Namespace) -> int:
    from opsweep.sql.statement import plan_of

    # The binary puts a refusal into its own message, with the experiment's line.
    try:
        if arguments.file.stat().st_size > _LARGEST_FILE:
            raise InputError("it is larger than 1 MiB, the limit for a query")
        reply = plan_of(arguments.file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        reply = {"refusal": f"cannot read {arguments.file}: {error.strerror}"}
    except UnicodeError:
        reply = {"refusal": "it is not UTF-8; save it as UTF-8"}
    except RecursionError:
        reply = {"refusal": "it is nested too deeply"}
    except InputError as error:
        reply = {"refusal": str(error)}
    sys.stdout.buffer.write(json.dumps(reply, ensure_ascii=False).encode())
    return 0
