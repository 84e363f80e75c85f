"""Runs the commands that the opsweep binary hands over: `python -m opsweep COMMAND ...`."""

import argparse
import gc
import io
import shlex
import signal
import sys
from collections.abc import Sequence

from opsweep.advice import command as advice_command
from opsweep.compare import command as compare_command
from opsweep.errors import InputError
from opsweep.export import command as export_command
from opsweep.plot import command as plot_command
from opsweep.report import command as report_command
from opsweep.sql import command as sql_command
from opsweep.tables import command as import_command

EXIT_BAD_INPUT = 2
EXIT_CANNOT_RUN = 3
EXIT_INTERRUPTED = 130

# A command's module imports its libraries inside `run`, so each needs only its own.
_COMMANDS = {
    "import": import_command,
    "report": report_command,
    "plot": plot_command,
    "compare": compare_command,
    "export": export_command,
    "sql": sql_command,
    "advise": advice_command,
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="opsweep")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        module.add_arguments(
            commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        return int(_COMMANDS[arguments.command].run(arguments))
    except ModuleNotFoundError as error:
        library = str(error.name).partition(".")[0]
        remedy = shlex.join([sys.executable, "-m", "pip", "install", library])
        message, status = f"needs the Python library {library}; run: {remedy}", EXIT_CANNOT_RUN
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        status = EXIT_BAD_INPUT
    except (InputError, UnicodeError) as error:
        message, status = str(error), EXIT_BAD_INPUT
    except KeyboardInterrupt:
        message, status = "interrupted", EXIT_INTERRUPTED
    print(f"opsweep {arguments.command}: {message}", file=sys.stderr)
    return status


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # `opsweep compare A B | head` should end quietly.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # Nearly everything lives to the end, so looking for garbage only costs time.
    gc.set_threshold(1_000_000)
    sys.exit(main())
