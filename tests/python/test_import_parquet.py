import pytest

from duckdb_tables import columns_of, write_parquet


@pytest.fixture
def parquet(tmp_path):
    return lambda query: write_parquet(query, tmp_path / "table.parquet")


def test_every_number_and_date_type_becomes_exact_integers(run_import, parquet):
    result = run_import(
        parquet(
            "SELECT (-7)::TINYINT AS tiny, 9223372036854775807::UBIGINT AS unsigned, "
            "17::DECIMAL(15, 2) AS quantity, 3::DECIMAL(4, 1) AS tenths, "
            "-90071992547409.93::DECIMAL(38, 2) AS wide, 0.07::DOUBLE AS share, "
            "0.07::FLOAT AS single, 12::DOUBLE AS whole, DATE '1969-12-31' AS day, "
            "TIMESTAMP '1970-01-03' AS midnight, TIMESTAMPTZ '1970-01-04 00:00:00+00' AS zoned"
        )
    )
    assert result.columns == {
        "tiny": [-7],
        "unsigned": [2**63 - 1],
        "quantity": [1700],
        "tenths": [30],
        "wide": [-9007199254740993],
        "share": [7],
        "single": [7],
        "whole": [12],
        "day": [-1],
        "midnight": [2],
        "zoned": [3],
    }
    assert result.catalogue["columns"]["quantity"]["source_type"] == "DECIMAL(15,2)"


def test_other_types_are_skipped_and_said_to_be(run_import, parquet):
    result = run_import(parquet("SELECT 1 AS k, [1] AS items, TIME '10:30' AS seen"))
    assert result.columns == {"k": [1]}
    assert result.out.count("skipped: of type") == 2


def test_text_timestamps_and_booleans_keep_their_values(run_import, parquet):
    query = """
        FROM (VALUES ('42', true, TIMESTAMP '1969-12-31 23:59:59.999999', -9999999.99999),
                     ('', false, TIMESTAMP '2024-01-31', 9999999.99999),
                     (' a' || chr(0), true, TIMESTAMP '9999-01-31 10:30', 0))
        AS t(code, flag, seen, widest)"""
    result = run_import(parquet(query))
    assert result.values == columns_of(query)
    entries = result.catalogue["columns"]
    assert [entry["kind"] for entry in entries.values()][:3] == ["text", "boolean", "timestamp"]
    assert (entries["flag"]["dtype"], entries["seen"]["unit"]) == ("|i1", "us")


def test_nanoseconds_are_kept_only_where_there_are_some(run_import, parquet):
    table = """
        (SELECT ('2024-01-31 10:30:00.' || digits)::TIMESTAMP_NS AS fine,
                TIMESTAMP_NS '1960-01-31 10:30:00.5' AS coarse
         FROM (VALUES ('5'), ('000000001')) AS t(digits))"""
    result = run_import(parquet(f"FROM {table}"))
    counts = f"SELECT epoch_ns(fine) AS fine, epoch_us(coarse) AS coarse FROM {table}"
    assert result.columns == columns_of(counts)
    assert [entry["unit"] for entry in result.catalogue["columns"].values()] == ["ns", "us"]


@pytest.mark.parametrize("declared", ["DATE", "TIMESTAMP", "TIMESTAMP_NS", "DOUBLE"])
def test_infinity_is_no_value(run_import, parquet, declared):
    assert "row 1: 'inf" in run_import(parquet(f"SELECT 'infinity'::{declared} AS v")).refusal


def test_measured_doubles_are_skipped_until_they_are_rounded(run_import, parquet):
    query = "SELECT range AS k, (range + 1) / 7 * 0.01 ** range AS w FROM range(5)"
    result = run_import(parquet(query))
    assert result.columns == {"k": [0, 1, 2, 3, 4]}
    assert "--scale" in result.err
    rounded = columns_of(f"SELECT k, w::DECIMAL(18, 6) AS w FROM ({query})")
    assert run_import(parquet(query), "--scale", "W=6").values == rounded


def test_digits_stored_as_text_are_read_when_asked_for(run_import, parquet):
    assert run_import(parquet("SELECT '42' AS code"), "--columns", "code").columns == {"code": [42]}


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("NULL::INTEGER", "the empty cell is a null"),
        ("'nan'::DOUBLE", "'nan' is a null"),
        ("18446744073709551615::UBIGINT", "'18446744073709551615' does not fit"),
    ],
)
def test_a_null_or_huge_value_is_named(run_import, parquet, second, cause):
    table = parquet(f"FROM (VALUES (1::UTINYINT), ({second})) AS t(v)")
    assert f"column 'v', row 2: {cause}" in run_import(table).refusal


def test_rows_keep_their_order_across_row_groups(run_import, parquet):
    table = parquet("SELECT range AS k FROM range(250000)")
    assert run_import(table).columns == {"k": list(range(250_000))}


def test_a_table_with_no_rows_gives_empty_columns(run_import, parquet):
    assert run_import(parquet("SELECT 1 AS k LIMIT 0")).columns == {"k": []}


def test_a_file_that_was_cut_short_is_refused(run_import, parquet):
    content = parquet("SELECT 1 AS k").read_bytes()[:-9]
    assert "Parquet file cannot be read" in run_import(content).refusal


def test_a_path_is_never_a_pattern(run_import, parquet, tmp_path):
    content = parquet("SELECT 1 AS k").read_bytes()
    parquet("SELECT 2 AS k")
    (tmp_path / "t*.parquet").write_bytes(content)
    assert run_import(tmp_path / "t*.parquet").columns == {"k": [1]}
