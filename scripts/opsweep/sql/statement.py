"""Turns a SELECT into a plan whose steps the binary then chooses."""

from typing import Any

from opsweep.sql.expressions import name_text, text_of
from opsweep.sql.syntax_tree import Node, parse, refusal, sql_of

_CLAUSES = {"having": "HAVING", "qualify": "QUALIFY", "sample": "SAMPLE"}


def _tables(source: Node, conditions: list[str]) -> list[str]:
    """Adds the conditions of its joins to `conditions`."""
    if source["type"] == "BASE_TABLE":
        if source["sample"] or source["column_name_alias"]:
            raise refusal("SAMPLE, or renaming a table's columns,")
        return [
            " as ".join(name_text(source[key]) for key in ("table_name", "alias") if source[key])
        ]
    if source["type"] != "JOIN":
        names = {"SUBQUERY": "a subquery", "EMPTY": "a query without FROM"}
        raise refusal(
            names.get(source["type"], f"a {source['type'].lower().replace('_', ' ')} in FROM")
        )
    if source["join_type"] != "INNER":
        raise refusal(f"{source['join_type']} JOIN")
    if source["ref_type"] not in ("REGULAR", "CROSS"):
        raise refusal(f"{source['ref_type']} JOIN")
    if source["using_columns"]:
        raise refusal("JOIN with USING")
    tables = _tables(source["left"], conditions) + _tables(source["right"], conditions)
    if source["condition"]:
        conditions.append(text_of(source["condition"]))
    return tables


def _selected(item: Node) -> str:
    """A column of the answer is named as DuckDB would."""
    text = text_of(item)
    name = item["alias"] or ("" if item["class"] == "COLUMN_REF" else sql_of(item))
    return f"{text} as {name_text(name)}" if name else text


def _modifiers(query: Node) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for modifier in query["modifiers"]:
        if modifier["type"] == "ORDER_MODIFIER":
            if any(order["expression"]["class"] == "STAR" for order in modifier["orders"]):
                raise refusal("ORDER BY ALL")
            found["order_by"] = [
                text_of(order["expression"]) + (" desc" if order["type"] == "DESCENDING" else "")
                for order in modifier["orders"]
            ]
        elif modifier["type"] == "DISTINCT_MODIFIER":
            raise refusal("DISTINCT")
        elif modifier["type"] != "LIMIT_MODIFIER" or "PERCENT" in modifier.get("limit_type", ""):
            raise refusal("LIMIT in percent")
        elif modifier["offset"]:
            raise refusal("OFFSET")
        else:
            found["limit"] = text_of(modifier["limit"]).strip("()")
    return found


def plan_of(sql: str) -> dict[str, Any]:
    query = parse(sql)
    if query["cte_map"]["map"] or "CTE" in query["type"]:
        raise refusal("WITH (a common table expression)")
    if query["type"] != "SELECT_NODE":
        raise refusal(str(query.get("setop_type", query["type"])).replace("_", " "))
    for key, clause in _CLAUSES.items():
        if query[key]:
            raise refusal(clause)
    if len(query["group_sets"]) > 1:
        raise refusal("ROLLUP, CUBE or GROUPING SETS")
    if query["aggregate_handling"] != "STANDARD_HANDLING":
        raise refusal("GROUP BY ALL")

    conditions: list[str] = []
    tables = _tables(query["from_table"], conditions)
    if query["where_clause"]:
        conditions.append(text_of(query["where_clause"]))
    plan = {
        "from": tables,
        "where": conditions,
        "group_by": [text_of(key) for key in query["group_expressions"]],
        "select": [_selected(item) for item in query["select_list"]],
    }
    return {key: value for key, value in plan.items() if value} | _modifiers(query)
