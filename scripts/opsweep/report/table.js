"use strict";
(() => {
  const table = document.getElementById("table");
  if (!table) return;
  const [filter, count, more] = ["filter", "count", "more"].map((id) => document.getElementById(id));
  const heads = [...table.tHead.rows[0].cells];
  const names = heads.map((head) => head.textContent.toLowerCase());
  const page = Number(table.dataset.page);
  const rows = [...table.tBodies[0].rows].map((element) => {
    const cells = [...element.cells].map((cell) => cell.textContent.toLowerCase());
    return { element, cells, text: cells.join("\n") };
  });
  let ordered = rows;
  let limit = page;

  // NaN for words. Reads 1,234.5, 2^20, 16Mi, 4GiB and 10%.
  function number(text) {
    const parts = /^(-?[\d,_]*\.?\d+(?:e[+-]?\d+)?)(?:\^(\d+)|(%)|([kmgt])(i?)b?)?$/.exec(text);
    if (!parts) return NaN;
    const [, digits, power, percent, prefix, binary] = parts;
    const unit = prefix ? (binary ? 1024 : 1000) ** ("kmgt".indexOf(prefix) + 1) : 1;
    return (Number(digits.replace(/[,_]/g, "")) ** (power ?? 1) * unit) / (percent ? 100 : 1);
  }

  function test(term) {
    const [, name, sign, word] = /^(.+?)(<=|>=|!=|=|<|>)(.*)$/.exec(term) ?? [];
    const column = names.indexOf(name);
    if (column < 0) return (row) => row.text.includes(term);
    const bound = number(word);
    const equals = (cell) => cell === word || number(cell) === bound;
    const passes = {
      "=": equals,
      "!=": (cell) => !equals(cell),
      "<": (cell) => number(cell) < bound,
      "<=": (cell) => number(cell) <= bound,
      ">": (cell) => number(cell) > bound,
      ">=": (cell) => number(cell) >= bound,
    }[sign];
    return (row) => passes(row.cells[column]);
  }

  function show() {
    const terms = filter.value.toLowerCase().replace(/\s*([<>!]?=|[<>])\s*/g, "$1").split(/\s+/);
    const tests = terms.filter(Boolean).map(test);
    const matching = ordered.filter((row) => tests.every((passes) => passes(row)));
    const shown = matching.slice(0, limit).map((row) => row.element);
    for (const element of shown) element.hidden = false;
    table.tBodies[0].replaceChildren(...shown);
    const [some, all, whole] = [shown, matching, rows].map((list) => list.length.toLocaleString("en"));
    count.textContent = `${all} of ${whole} cases` + (some === all ? "" : `, the first ${some} shown`);
    more.hidden = some === all;
  }

  // Numbers come before words, and empty cells last in either direction.
  function sortBy(column) {
    const direction = heads[column].ariaSort === "ascending" ? -1 : 1;
    for (const head of heads) head.ariaSort = null;
    heads[column].ariaSort = direction > 0 ? "ascending" : "descending";
    const keyed = ordered.map((row) => {
      const cell = row.cells[column];
      const value = number(cell);
      return { row, kind: cell === "" ? 2 : Number(isNaN(value)), key: isNaN(value) ? cell : value };
    });
    keyed.sort((a, b) => a.kind - b.kind || direction * ((a.key > b.key) - (a.key < b.key)));
    ordered = keyed.map(({ row }) => row);
    show();
  }

  heads.forEach((head, column) => head.addEventListener("click", () => sortBy(column)));
  filter.addEventListener("input", () => {
    limit = page;
    show();
  });
  more.addEventListener("click", () => {
    limit *= 5;
    show();
  });
  show();
})();
