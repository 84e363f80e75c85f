"""Writes DuckDB's tree of an expression in the subset of SQL that a plan takes."""

import math
from datetime import date, datetime, time
from decimal import Decimal

from opsweep.sql.syntax_tree import Node, operands_of, refusal, sql_of, value_of

_INFIXES = {
    "COMPARE_EQUAL": "=",
    "COMPARE_NOTEQUAL": "<>",
    "COMPARE_LESSTHAN": "<",
    "COMPARE_LESSTHANOREQUALTO": "<=",
    "COMPARE_GREATERTHAN": ">",
    "COMPARE_GREATERTHANOREQUALTO": ">=",
    "CONJUNCTION_AND": "and",
    "CONJUNCTION_OR": "or",
    "~~": "like",
    "!~~": "not like",
} | {sign: sign for sign in "+-*/"}
_LISTS = {"COMPARE_IN": "in", "COMPARE_NOT_IN": "not in"}
_RANGES = {"COMPARE_BETWEEN": "between", "COMPARE_NOT_BETWEEN": "not between"}
_AGGREGATES = ("sum", "count", "min", "max", "avg")
# What DuckDB makes of INTERVAL '90' DAY and its like.
_INTERVALS = {"trunc"} | {
    f"to_{unit}s"
    for unit in ("year", "quarter", "month", "week", "day", "hour", "minute", "second")
}
_CONSTRUCTS = {
    "SUBQUERY": "a subquery",
    "WINDOW": "a window function (OVER)",
    "STAR": "SELECT *",
    "PARAMETER": "a parameter",
    "COLLATE": "COLLATE",
    "OPERATOR_CAST": "CAST",
    "OPERATOR_IS_NULL": "IS NULL",
    "OPERATOR_IS_NOT_NULL": "IS NOT NULL",
    "OPERATOR_COALESCE": "COALESCE",
    "COMPARE_DISTINCT_FROM": "IS DISTINCT FROM",
    "COMPARE_NOT_DISTINCT_FROM": "IS NOT DISTINCT FROM",
    "~~*": "ILIKE",
    "!~~*": "NOT ILIKE",
    "like_escape": "LIKE with ESCAPE",
    "not_like_escape": "LIKE with ESCAPE",
    "date_part": "EXTRACT (date_part)",
    "%": "the operator %",
    "//": "the operator //",
    "||": "the operator ||",
}


def name_text(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _operation(node: Node) -> str:
    return str(node["function_name"].lower() if node["class"] == "FUNCTION" else node["type"])


def _is_constant(node: Node) -> bool:
    """A division is left to the plan, which keeps it exact."""
    is_known = _operation(node) in {"VALUE_CONSTANT", "OPERATOR_CAST", "+", "-", "*", *_INTERVALS}
    return is_known and all(map(_is_constant, operands_of(node)))


def _literal(node: Node) -> str:
    match value_of(node):
        case None:
            raise refusal("NULL, or CASE without ELSE,")
        case str(text):
            return "'" + text.replace("'", "''") + "'"
        case int(number):
            return f"({number:d})"
        case Decimal() | float() as number if math.isfinite(number):
            return f"({Decimal(str(number)):f})"
        case datetime(tzinfo=None) as moment if moment.time() != time():
            return f"timestamp '{moment}'"
        case datetime(tzinfo=None) as midnight:
            return f"date '{midnight.date()}'"
        case date() as day if not isinstance(day, datetime):
            return f"date '{day}'"
    raise refusal(f"the value {sql_of(node)}, or an INTERVAL beside a column,")


def _aggregate(node: Node, name: str) -> str:
    if node["distinct"]:
        raise refusal(f"{name.upper()}(DISTINCT ...)")
    if node["filter"]:
        raise refusal("FILTER")
    operands = [text_of(operand) for operand in operands_of(node)]
    return f"{name}({', '.join(operands) or '*'})"


def text_of(node: Node) -> str:
    operation = _operation(node)
    if _is_constant(node):
        return _literal(node)
    if operation == "COLUMN_REF":
        return ".".join(map(name_text, node["column_names"][-2:]))
    if node["class"] == "FUNCTION" and operation.removesuffix("_star") in _AGGREGATES:
        return _aggregate(node, operation.removesuffix("_star"))
    if operation == "CASE_EXPR":
        branches = "".join(
            f" when {text_of(check['when_expr'])} then {text_of(check['then_expr'])}"
            for check in node["case_checks"]
        )
        return f"case{branches} else {text_of(node['else_expr'])} end"
    if operation not in {*_INFIXES, *_LISTS, *_RANGES, "OPERATOR_NOT"}:
        other = f"the function {operation}" if node["class"] == "FUNCTION" else sql_of(node)
        raise refusal(_CONSTRUCTS.get(operation) or _CONSTRUCTS.get(node["class"], other))

    first, *rest = map(text_of, operands_of(node))
    if operation in _LISTS:
        return f"({first} {_LISTS[operation]} ({', '.join(rest)}))"
    if operation in _RANGES:
        return f"({first} {_RANGES[operation]} {' and '.join(rest)})"
    if not rest:
        return first if operation == "+" else f"({_INFIXES.get(operation, 'not')} {first})"
    return "(" + f" {_INFIXES[operation]} ".join([first, *rest]) + ")"
