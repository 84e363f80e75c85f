"""Quotes enclose cells or are plain text, and never lose a row."""

import pytest

from duckdb_tables import columns_of
from opsweep.tables.text_part import SAMPLE_ROWS

SWALLOWING = 'k\tt\tv\n1\tbolt\t10\n2\t"open\t20\n3\tnut\t30\n4\tpipe 7"\t40\n5\tcog\t50\n'
DOUBLE, BACKSLASH, NONE = """quote='"', escape='"'""", """quote='"', escape='\\'""", "quote=''"


@pytest.mark.parametrize("plain_rows", [1, SAMPLE_ROWS])
@pytest.mark.parametrize(
    ("rows", "quoting"),
    [
        ('2,"the \\"blue\\" one, large"\n3,"a \\\\"\n', BACKSLASH),
        ('2,"7\\", long"\n', BACKSLASH),
        ('2,"Hello" again\n3,7"\n', NONE),
        ('2,"C:\\new\\"\n3,"a ""b"", c"\n', DOUBLE),
    ],
)
def test_the_whole_file_settles_its_quoting(run_import, tmp_path, plain_rows, rows, quoting):
    result = run_import("k,t\n" + "1,plain\n" * plain_rows + rows)
    assert result.values == columns_of(f"FROM read_csv('{tmp_path}/table.csv', {quoting})")
    assert ("plain text" in result.err) == (quoting == NONE)


def test_a_cell_may_span_lines(run_import, tmp_path):
    result = run_import('k,t\n1,"first\nsecond, third"\n2,"a\n  \n# b\n,\nc"\n')
    assert result.values == columns_of(f"FROM read_csv('{tmp_path}/table.csv', {DOUBLE})")


def test_apostrophes_are_text(run_import):
    table = "k,t\n1,'tis\n2,boys'\n3,'q'\n"
    assert run_import(table).values["t"] == ["'tis", "boys'", "'q'"]


def test_spaces_inside_quotes_are_kept(run_import):
    assert run_import('k  t\n1  "a   b"\n').values == {"k": [1], "t": ["a   b"]}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (SWALLOWING, "a quote on line 3 swallows"),
        ('a,b\nx,y\nz,"open\nw,7"\n', "a quote on line 3 swallows"),
        ('k,t\n1,"a"\n2,"5" pipe"\n', 'line 3, \'2,"5" pipe"\', has a stray quote'),
        ('k,t,v\n1,x,2\n3,"a,b"\n', "line 3, '3,\"a,b\"', does not have 3 cells"),
        ('k,t\n1,"\\"a\\", b"\n2,b\n3\n', "line 4, '3', does not have 2 cells"),
    ],
)
def test_a_faulty_quote_is_named_with_its_line(run_import, table, cause):
    assert cause in run_import(table).refusal


@pytest.mark.parametrize(("option", "quoting"), [("none", NONE), ("double", DOUBLE)])
def test_the_option_settles_a_swallowing_quote(run_import, tmp_path, option, quoting):
    result = run_import(SWALLOWING, "--quote", option)
    assert result.values == columns_of(f"FROM read_csv('{tmp_path}/table.csv', {quoting})")
