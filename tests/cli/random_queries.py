"""A small snowflake of awkward tables, and seeded queries on it in opsweep's subset of SQL."""

import random

_STRIDE = 80_000_000_000_000_007

# `sparse` needs a hash table, `named` is joined on text, and a tenth of all keys are missing.
TABLES = {
    "fact": """
        SELECT (hash(i, 1) % 330)::INT - 20 AS f_dense,
            ((hash(i, 2) % 110)::BIGINT - 50) * 80000000000000007 AS f_sparse,
            'n' || hash(i, 3) % 22 AS f_name, (hash(i, 4) % 9)::INT - 4 AS f_small,
            (i // 3)::INT AS f_sorted, (hash(i, 5) // 2)::BIGINT * (i % 3 - 1) AS f_wide,
            (((hash(i, 6) % 200000)::INT - 50000) * 0.01)::DECIMAL(9, 2) AS f_price,
            ((hash(i, 7) % 1000)::INT * 0.001)::DECIMAL(4, 3) AS f_rate,
            DATE '1969-06-01' + (hash(i, 8) % 900)::INT AS f_day,
            TIMESTAMP '1969-12-01 00:00:00.25' + to_minutes((hash(i, 9) % 200000)::INT) AS f_time,
            ['ant', 'bee', 'it''s', 'naïve, "x"', 'zebra'][1 + (hash(i, 10) % 5)::INT] AS f_word
        FROM range(20011) t(i)""",
    "dense": """
        SELECT (i * 7 % 300)::INT AS d_key, (hash(i, 1) % 33)::INT * 3 AS d_outer,
            (hash(i, 2) % 700)::INT - 100 AS d_size, DATE '1970-01-01' + i::INT AS d_day,
            ['bee', 'cat', 'naïve', 'zebra'][1 + (hash(i, 3) % 4)::INT] AS d_word
        FROM range(300) t(i)""",
    "outer_dense": """
        SELECT (i * 3)::INT AS o_key, (i % 4 * 0.5)::DECIMAL(3, 1) AS o_weight,
            'w' || i % 13 AS o_word
        FROM range(30) t(i)""",
    "sparse": f"SELECT (i - 50) * {_STRIDE} AS s_key, (i % 6)::INT AS s_kind FROM range(100) t(i)",
    "named": "SELECT 'n' || (i + 2) AS n_key, i % 2 = 0 AS n_flag FROM range(24) t(i)",
}

_JOINS = {
    "dense": "f_dense = d_key",
    "outer_dense": "o_key = d_outer",
    "sparse": "s_key = f_sparse",
    "named": "f_name = n_key",
}
_NUMBERS = {"f_small": 4, "f_sorted": 6000, "f_price": 900, "f_rate": 1, "d_size": 500}
_NUMBERS |= {"o_weight": 2, "s_kind": 5, "f_dense": 300}
_MOMENTS = ["f_day", "f_time", "d_day"]
_TEXTS = ["f_word", "d_word", "o_word", "f_name", "n_key"]
_WORDS = ["ant", "b", "bee", "cat", "it''s", "n1", "n13", "naïve", "w3", "w7", "zebra", "zz"]
_PATTERNS = ["%e%", "n1_", "na_ve%", "_", "%", "w_", "%a", "b%e", "zebra"]
_SIGNS = ["=", "<>", "<", "<=", ">", ">="]


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.joined = [table for table in _JOINS if self.random.random() < 0.55]
        if "dense" not in self.joined:
            self.joined = [table for table in self.joined if table != "outer_dense"]

    def column(self, names):
        initials = {table[0] for table in ["fact", *self.joined]}
        return self.pick([name for name in names if name[0] in initials])

    def some(self, make, low, high):
        return [make() for _ in range(self.random.randint(low, high))]

    def near(self, column):
        return str(round(self.random.uniform(-0.3, 1) * _NUMBERS[column], self.pick([None, 1, 4])))

    def number(self, depth=2):
        if depth == 0 or self.random.random() < 0.4:
            return self.column(_NUMBERS)
        a, b = self.number(depth - 1), self.pick([self.number(0), "3", "0.25", "-7"])
        forms = [f"({a} + {b})", f"({b} - {a})", f"({a} * {b})", f"(-({a}))"]
        return self.pick([*forms, f"CASE WHEN {self.condition(0)} THEN {a} ELSE {b} END"])

    def test(self):
        number, moment, text = (self.column(names) for names in (_NUMBERS, _MOMENTS, _TEXTS))
        sign, negation = self.pick(_SIGNS), self.pick(["", "NOT"])
        day = f"'19{self.pick(['69-12', '70-01', '70-03', '70-09'])}-{self.random.randint(10, 28)}"
        numbers = ", ".join(self.some(lambda: self.near(number), 1, 9))
        return self.pick(
            [
                f"{number} {sign} {self.near(number)}",
                f"{self.near(number)} {sign} {number}",
                f"{number} {negation} BETWEEN {self.near(number)} AND {_NUMBERS[number]}",
                f"{number} {negation} IN ({numbers})",
                f"{number} {sign} {self.column(_NUMBERS)}",
                f"{moment} {sign} DATE {day}'",
                f"{moment} {sign} TIMESTAMP {day} 12:30:00.5'",
                f"{moment} {sign} {self.column(_MOMENTS)}",
                f"f_day + f_small {sign} {day}'",
                f"{text} {sign} '{self.pick(_WORDS)}'",
                f"{text} {negation} IN ('{self.pick(_WORDS)}', '{self.pick(_WORDS)}')",
                f"{text} {negation} LIKE '{self.pick(_PATTERNS)}'",
                f"{text} {sign} {self.column(_TEXTS)}",
                f"f_sparse {negation} IN ({', '.join(str(i * _STRIDE) for i in range(-9, 9, 2))})",
                "n_flag" if "named" in self.joined else "f_wide > 0",
            ]
        )

    def condition(self, depth=2):
        if depth == 0 or self.random.random() < 0.5:
            return self.test()
        a, b = self.condition(depth - 1), self.condition(depth - 1)
        return self.pick([f"({a} OR {b})", f"({a} AND {b})", f"NOT ({a})"])

    def key(self):
        words = f"CASE WHEN {self.test()} THEN 'other' ELSE {self.column(_TEXTS)} END"
        columns = [self.column(names) for names in (_NUMBERS, _NUMBERS, _MOMENTS, _TEXTS, _TEXTS)]
        return self.pick([*columns, words, "f_wide", "f_sparse", "f_small * 2 + 1"])

    def aggregate(self):
        number = self.number()
        any_column = self.column([*_NUMBERS, *_MOMENTS, *_TEXTS, "f_wide"])
        return self.pick(
            [
                "count(*)",
                f"sum({number})",
                f"sum({number})",
                "sum(f_wide)",
                f"avg({number})",
                f"{self.pick(['min', 'max'])}({any_column})",
                f"sum({number}) - 2 * max({self.number(0)})",
                f"sum({number} / 8) / count(*)",
            ]
        )

    def query(self):
        keys = list(dict.fromkeys(self.some(self.key, 0, 3)))
        items = [*keys, *self.some(self.aggregate, 1, 4)]
        conditions = [_JOINS[table] for table in self.joined] + self.some(self.condition, 0, 3)
        self.random.shuffle(conditions)
        sql = f"SELECT {', '.join(f'{item} AS c{i}' for i, item in enumerate(items))}"
        sql += (
            f" FROM {', '.join([*self.joined, 'fact'])} WHERE {' AND '.join(conditions) or 'true'}"
        )
        if not keys:
            return sql
        # Rounding could put quotients that are nearly equal in either order.
        exact = [i for i, item in enumerate(items) if "/" not in item and "avg" not in item]
        order = [f"c{self.pick(exact)} {self.pick(['ASC', 'DESC'])}"]
        order += [f"c{i}" for i in range(len(keys))]
        limit = self.pick(["", "", "LIMIT 0", "LIMIT 1", "LIMIT 7", "LIMIT 3000"])
        return f"{sql} GROUP BY {', '.join(keys)} ORDER BY {', '.join(order)} {limit}"


def random_query(seed):
    return _Writer(seed).query()
