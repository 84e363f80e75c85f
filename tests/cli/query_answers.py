"""Sets the rows that opsweep wrote for a query beside DuckDB's."""

import csv
import math
import os
from datetime import date, datetime
from decimal import Decimal

import duckdb
from driver import Opsweep


def with_python(home):
    return Opsweep(home, env=dict(os.environ))


def import_tables(database, home):
    """Makes an imported folder in `home/tables` of each of the database's tables."""
    importer, imports = with_python(home), []
    for (table,) in database.sql("SHOW TABLES").fetchall():
        database.table(table).write_parquet(str(home / f"{table}.parquet"))
        imports.append(importer.start("import", f"{table}.parquet", "-o", f"tables/{table}"))
    for process in imports:
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
    return home / "tables"


def database_of(queries):
    database = duckdb.connect()
    for table, sql in queries.items():
        database.execute(f"CREATE TABLE {table} AS {sql}")
    return database


def answer_of(opsweep, row):
    assert row["status"] == "ok", (row["query"], row["message"])
    with (opsweep.results / "answers" / f"{row['case']}.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert row["answer.rows"] == str(len(rows))
    return header, rows


def _is_same(cell, value):
    match value:
        case None:
            return cell == ""
        case float():
            return math.isclose(float(cell), value, rel_tol=1e-9, abs_tol=1e-9)
        case int() | Decimal():
            return Decimal(cell) == value
        case datetime():
            return datetime.strptime(cell, "%Y-%m-%d %H:%M:%S.%f") == value
        case date():
            return cell == value.isoformat()
    return cell == value


def assert_answers_as_duckdb(opsweep, database, sql_by_query):
    """Returns how many rows each answer has."""
    counts = []
    for row in opsweep.summary():
        sql = sql_by_query[row["query"]]
        header, rows = answer_of(opsweep, row)
        expected = database.sql(sql)
        assert header == expected.columns, sql
        for cells, values in zip(rows, expected.fetchall(), strict=True):
            assert all(map(_is_same, cells, values)), (sql, cells, values)
        counts.append(len(rows))
    assert {row["query"] for row in opsweep.summary()} == set(sql_by_query)
    return counts
