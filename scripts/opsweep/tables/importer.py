"""Imports a table: everything is made aside, and moved into the folder only once it is whole."""

from contextlib import suppress
from pathlib import Path

from opsweep.errors import InputError, quoted
from opsweep.tables import catalogue
from opsweep.tables.convert import Conversion, stored_filler
from opsweep.tables.options import Options
from opsweep.tables.outcome import DICTIONARY_SUFFIX, Imported, Outcome
from opsweep.tables.plan import plan_columns
from opsweep.tables.save import rows_with_nulls, save_column
from opsweep.tables.scratch import scratch_folder, uninterrupted
from opsweep.tables.source import Source
from opsweep.tables.table_files import TableFile, list_files

# 1970-01-01 to 2099-12-31, as spreadsheets count days.
_SPREADSHEET_DAYS = range(25_569, 73_051)


def _serial_date_notes(columns: list[Imported]) -> list[str]:
    return [
        f"column {quoted(column.source.name)} may hold a spreadsheet's serial dates, which count "
        "from 1899-12-30; they are kept as integers, so save them as 2024-01-31 to get dates"
        for column in columns
        if column.kind == "integer"
        and column.stem.lower().endswith(("date", "day"))
        and column.limits
        and all(limit in _SPREADSHEET_DAYS for limit in column.limits)
    ]


def _convert(source: Source, options: Options, scratch: Path) -> Outcome:
    planned, skipped = plan_columns(source, options)
    conversion = Conversion(source, planned, options, scratch)
    spooled = conversion.run()
    skipped += conversion.failed
    if not spooled:
        if not source.sample(source.columns[:1])[0]:
            raise InputError(f"{source.name}: there are no rows below the header")
        reasons = "".join(f"\n  {column}" for column in skipped)
        raise InputError(f"{source.name}: no column can be imported:{reasons}")

    spools = [spool for _, spool in spooled]
    dropped = rows_with_nulls(spools, scratch) if options.drop_nulls else None
    imported = [
        save_column(column, spool, dropped, stored_filler(column.reader, options), scratch)
        for column, spool in spooled
    ]
    notes = source.notes + _serial_date_notes(imported)
    notes += [f"skipped {column}" for column in conversion.failed]
    if dropped_rows := spools[0].rows - imported[0].rows:
        causes = ", ".join(quoted(column.source.name) for column, spool in spooled if spool.nulls)
        notes.append(f"dropped {dropped_rows:,} of {spools[0].rows:,} rows, for nulls in {causes}")
    return Outcome(imported, skipped, dropped_rows, notes)


def _move_in(outcome: Outcome, files: list[TableFile], scratch: Path, folder: Path) -> None:
    names = [name for c in outcome.imported for name in (c.file_name, c.dictionary_name) if name]
    names.append(catalogue.FILE_NAME)
    inputs = {file.path.resolve() for file in files}
    for target in (folder / name for name in names):
        if target.is_dir() or target.resolve() in inputs:
            raise InputError(f"{target} is in the way; choose another folder")
    for name in names:
        (scratch / name).replace(folder / name)
    for column in outcome.imported:
        if not column.dictionary_name:
            with suppress(OSError):  # The column may have been text in an earlier import.
                (folder / f"{column.stem}{DICTIONARY_SUFFIX}").unlink()


def import_table(paths: list[Path], folder: Path, options: Options) -> Outcome:
    # Scratch space on the folder's own file system makes the last step a rename.
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder")
    catalogue.read_entries(folder)  # to refuse a foreign folder before the work, not after
    files = list_files(paths, folder)
    name = f"{paths[0]}{' and its other parts' if paths[1:] else ''}"
    source_file = paths[0].absolute().name
    with scratch_folder(nearest) as scratch:
        outcome = _convert(Source(name, files, options, scratch), options, scratch)
        folder.mkdir(parents=True, exist_ok=True)
        with uninterrupted(folder):
            earlier = catalogue.read_entries(folder)
            catalogue.write_entries(scratch, earlier, source_file, outcome)
            _move_in(outcome, files, scratch, folder)
    outcome.notes.extend(catalogue.leftover_notes(earlier, source_file, outcome))
    return outcome
