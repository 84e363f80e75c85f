"""Imports a table: everything is made aside, and moved into the folder only once it is whole."""

from pathlib import Path
from tempfile import TemporaryDirectory

from opsweep.errors import InputError, quoted
from opsweep.tables import catalogue
from opsweep.tables.convert import spool_columns
from opsweep.tables.options import Options
from opsweep.tables.outcome import Imported, Outcome
from opsweep.tables.plan import Planned, plan_columns
from opsweep.tables.readers import WrittenDate
from opsweep.tables.source import open_source
from opsweep.tables.spool import Spool

# 1970-01-01 to 2099-12-31, as spreadsheets count days.
_SPREADSHEET_DAYS = range(25_569, 73_051)


def _save(column: Planned, spool: Spool, scratch: Path) -> Imported:
    try:
        limits = spool.limits()
    except InputError as error:
        raise InputError(f"column {quoted(column.source.name)}, {error}") from None
    number_kind = "decimal" if spool.scale else "integer"
    kind = "date" if isinstance(column.reader, WrittenDate) else number_kind
    dtype = spool.save(scratch / f"{column.stem}.npy")
    return Imported(column.source, column.stem, kind, spool.scale, dtype, spool.rows, limits)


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


def _convert(table: Path, scratch: Path, options: Options) -> Outcome:
    try:
        source = open_source(table, options, scratch)
        planned, skipped = plan_columns(source, options)
        spools = spool_columns(source, planned, scratch)
        imported = [_save(*pair, scratch) for pair in zip(planned, spools, strict=True)]
    except InputError as error:
        raise InputError(f"{table}: {error}") from None
    return Outcome(imported, skipped, source.notes + _serial_date_notes(imported))


def import_table(table: Path, folder: Path, options: Options) -> Outcome:
    # Scratch space on the folder's own file system makes the last step a rename.
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder")
    earlier = catalogue.read_entries(folder)
    with TemporaryDirectory(prefix=".import-", dir=nearest) as scratch_name:
        scratch = Path(scratch_name)
        outcome = _convert(table, scratch, options)
        catalogue.write_entries(scratch, earlier, table, outcome.imported)
        names = [*(column.file_name for column in outcome.imported), catalogue.FILE_NAME]
        for target in (folder / name for name in names):
            if target.is_dir() or (target.exists() and target.samefile(table)):
                raise InputError(f"{target} is in the way; choose another folder")
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            (scratch / name).replace(folder / name)
    return outcome
