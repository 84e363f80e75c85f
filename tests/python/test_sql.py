"""What the SQL reader refuses. tests/cli holds what it accepts to DuckDB's answers."""

import json

import pytest

from opsweep.__main__ import main
from opsweep.errors import InputError
from opsweep.sql.statement import plan_of

SUM = "SELECT sum(x) FROM t"


@pytest.mark.parametrize(
    ("sql", "construct"),
    [
        (f"{SUM} LEFT JOIN u ON a = b", "LEFT JOIN"),
        (f"{SUM} SEMI JOIN u ON a = b", "SEMI JOIN"),
        (f"{SUM} NATURAL JOIN u", "NATURAL JOIN"),
        (f"{SUM} JOIN u USING (a)", "USING"),
        (f"{SUM} WHERE a IN (SELECT b FROM u)", "a subquery"),
        (f"{SUM} WHERE EXISTS (SELECT 1 FROM u)", "a subquery"),
        (f"SELECT sum(x) FROM ({SUM})", "a subquery"),
        ("SELECT sum(x) FROM read_csv('t.csv')", "table function"),
        (f"WITH u AS ({SUM}) {SUM}", "WITH"),
        (f"{SUM} UNION {SUM}", "UNION"),
        (f"{SUM} GROUP BY a HAVING count(*) > 1", "HAVING"),
        (f"{SUM} GROUP BY ROLLUP (a, b)", "ROLLUP"),
        (f"{SUM} GROUP BY ALL", "GROUP BY ALL"),
        (f"{SUM} GROUP BY a LIMIT 3 OFFSET 1", "OFFSET"),
        (f"{SUM} GROUP BY a LIMIT 10%", "percent"),
        (f"{SUM} WHERE a IS NULL", "IS NULL"),
        (f"{SUM} WHERE a ILIKE 'b%'", "ILIKE"),
        (f"{SUM} WHERE a % 2 = 0", "the operator %"),
        (f"{SUM} WHERE extract(year FROM a) = 1994", "EXTRACT"),
        (f"{SUM} WHERE a + INTERVAL 1 MONTH < b", "INTERVAL"),
        (f"{SUM} WHERE substr(a, 1, 2) = 'b'", "the function substr"),
        (f"{SUM} WHERE a = ?", "a parameter"),
        ("SELECT * FROM t", "SELECT *"),
        ("SELECT DISTINCT a FROM t", "DISTINCT"),
        ("SELECT count(DISTINCT a) FROM t", "COUNT(DISTINCT"),
        ("SELECT sum(x) FILTER (a > 1) FROM t", "FILTER"),
        ("SELECT sum(x) OVER () FROM t", "window function"),
        ("SELECT sum(x::DOUBLE) FROM t", "CAST"),
        ("SELECT median(x) FROM t", "the function median"),
        ("SELECT sum(CASE WHEN a THEN x END) FROM t", "CASE without ELSE"),
        ("SELECT 1", "without FROM"),
        ("DROP TABLE t", "one SELECT"),
        (f"{SUM}; {SUM}", "2 statements"),
        ("-- nothing", "0 statements"),
    ],
)
def test_what_is_outside_the_subset_is_refused_by_name(sql, construct):
    with pytest.raises(InputError) as refusal:
        plan_of(sql)
    assert construct in str(refusal.value)


def test_a_file_as_an_editor_saves_it_gives_the_same_plan(tmp_path, capsys):
    file = tmp_path / "mine.sql"
    file.write_bytes(b"\xef\xbb\xbf-- Revenue\r\nselect SUM(x)\r\n\tfrom t /* all */;\r\n\r\n")
    assert main(["sql", str(file)]) == 0
    assert json.loads(capsys.readouterr().out) == plan_of(SUM)
