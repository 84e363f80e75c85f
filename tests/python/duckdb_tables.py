"""DuckDB as the writer of the import tests' Parquet files, and as the judge of their values."""

import duckdb


def columns_of(query):
    result = duckdb.execute(query)
    names = [name for name, *_ in result.description]
    rows = result.fetchall()
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def write_parquet(query, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    duckdb.sql(query).write_parquet(str(path))
    return path
