"""DuckDB's syntax trees, as its JSON has them."""

import json
from functools import cache
from typing import Any

import duckdb

from opsweep.errors import InputError

Node = dict[str, Any]


def refusal(construct: str) -> InputError:
    return InputError(f"{construct} is not supported")


@cache
def _database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(
        config={"autoinstall_known_extensions": False, "enable_external_access": False}
    )


def _value(sql: str, *parameters: str) -> Any:
    return _database().execute(sql, parameters).fetchall()[0][0]


def parse(sql: str) -> Node:
    """The tree of the one query in the text."""
    tree = json.loads(_value("SELECT json_serialize_sql(?)", sql))
    if tree.get("error"):
        raise InputError(f"DuckDB cannot parse it as one SELECT: {tree['error_message']}")
    if len(tree["statements"]) != 1:
        raise InputError(f"it holds {len(tree['statements'])} statements; give each query a file")
    node: Node = tree["statements"][0]["node"]
    return node


def sql_of(expression: Node) -> str:
    tree = {
        "statements": [{"node": parse("SELECT 1") | {"select_list": [expression | {"alias": ""}]}}]
    }
    return str(_value("SELECT json_deserialize_sql(?)", json.dumps(tree))).removeprefix("SELECT ")


def value_of(constant: Node) -> Any:
    """Only for a tree of literals and their arithmetic, since DuckDB runs it."""
    try:
        return _value(f"SELECT {sql_of(constant)}")
    except duckdb.Error as error:
        raise InputError(f"in {sql_of(constant)}: {str(error).splitlines()[0]}") from None


def operands_of(node: Node) -> list[Node]:
    """DuckDB 1 calls a function's arguments its children."""
    named = [
        node[key] for key in ("left", "right", "input", "lower", "upper", "child") if key in node
    ]
    arguments = [argument["expression"] for argument in node.get("arguments", [])]
    return [*named, *arguments, *node.get("children", [])]
