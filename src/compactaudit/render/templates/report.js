"use strict";

// Transcript text reaches the page only as text nodes, never as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const PAGE_ROWS = 50;
const WORDS = JSON.parse(document.getElementById("words").textContent);
const WORST_FIRST = ["nowhere", "unchecked", "disk", "notes", "git", "kept"];
const collator = new Intl.Collator("en", { numeric: true });

const ORDERS = {
  rank: (a, b) => a.rank - b.rank,
  text: (a, b) => collator.compare(a.text, b.text),
  kind: (a, b) => collator.compare(a.kind, b.kind),
  speaker: (a, b) => collator.compare(a.speaker, b.speaker),
  line: (a, b) => a.line - b.line,
  fate: (a, b) => WORST_FIRST.indexOf(a.fate) - WORST_FIRST.indexOf(b.fate),
  label: (a, b) => !a.label - !b.label || collator.compare(a.label, b.label),
};

const FILTERS = {
  kind: (item, value) => item.kind === value || item.family === value,
  fate: (item, value) => (value === "dropped" ? item.fate !== "kept" : item.fate === value || item.kept_by === value),
  label: (item, value) => item.label === value,
  search(item, value) {
    item.haystack ??= [item.id, item.text, ...item.facts.map(([, text]) => text)].join("\n").toLowerCase();
    return value.toLowerCase().split(/\s+/).every((word) => item.haystack.includes(word));
  },
};

function readItems(script) {
  const { columns, rows } = JSON.parse(script.textContent);
  return rows.map((row, index) => {
    const item = { rank: index + 1 };
    columns.forEach((column, position) => (item[column] = row[position]));
    return item;
  });
}

function factsRow(item) {
  const facts = [...item.facts, ["id", item.id]];
  const list = element("dl", "facts", ...facts.flatMap(([term, text]) => [element("dt", "", term), element("dd", "", text)]));
  const cell = element("td", "", list);
  cell.colSpan = Object.keys(ORDERS).length - 1;
  return element("tr", "details", element("td", ""), cell);
}

function itemRow(item) {
  const opener = element("button", "opener", element(item.family === "name" ? "code" : "span", "", item.text));
  opener.setAttribute("aria-expanded", "false");
  const row = element(
    "tr",
    "item",
    element("td", "number muted", item.rank.toLocaleString("en")),
    element("td", "", opener),
    element("td", "", item.kind),
    element("td", "", item.speaker),
    element("td", "number", item.line ?? ""),
    element("td", "", element("span", `chip ${item.fate}`, WORDS[item.fate])),
    element("td", item.label === "unlabelled" ? "muted" : "", item.label),
  );
  opener.addEventListener("click", () => {
    const open = opener.getAttribute("aria-expanded") === "true";
    opener.setAttribute("aria-expanded", String(!open));
    if (open) row.nextElementSibling.remove();
    else row.after(factsRow(item));
  });
  return row;
}

function setUpTable(audit) {
  const table = audit.querySelector(".items");
  if (!table) return;
  const items = readItems(audit.querySelector("script")).sort(ORDERS.fate);
  const form = table.querySelector("form");
  const body = table.querySelector("tbody");
  const more = table.querySelector(".more");
  let matches = [];
  let shown = 0;

  function showMore() {
    const rows = matches.slice(shown, shown + Math.max(PAGE_ROWS, Math.min(shown, 10 * PAGE_ROWS))).map(itemRow);
    body.append(...rows);
    shown += rows.length;
    more.hidden = shown === matches.length;
    const [matched, all, first] = [matches.length, items.length, shown].map((n) => n.toLocaleString("en"));
    table.querySelector("output").textContent = `${matched} of ${all} items${more.hidden ? "" : `, first ${first} shown`}`;
    return rows;
  }

  function refresh() {
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    matches = items.filter((item) => chosen.every(([name, value]) => FILTERS[name](item, value)));
    shown = 0;
    body.replaceChildren();
    showMore();
  }

  function choose(query) {
    for (const name of Object.keys(FILTERS)) form.elements[name].value = query.get(name) ?? "";
    refresh();
  }

  form.addEventListener("input", refresh);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector(".clear").addEventListener("click", () => choose(new URLSearchParams()));
  more.addEventListener("click", () => showMore()[0].querySelector("button").focus());
  for (const link of audit.querySelectorAll("[data-filter]")) {
    link.addEventListener("click", () => choose(new URLSearchParams(link.dataset.filter)));
  }
  for (const heading of table.querySelectorAll("th[data-order]")) {
    heading.querySelector("button").addEventListener("click", () => {
      const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      table.querySelector("[aria-sort]").removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      items.sort((a, b) => direction * ORDERS[heading.dataset.order](a, b) || a.rank - b.rank);
      refresh();
    });
  }
  table.hidden = false;
  refresh();
}

// With several compactions, one is shown at a time: the one that the address points into, else the last.
const audits = [...document.querySelectorAll(".audit")];
let current = audits.at(-1);

function showCurrent() {
  const target = document.getElementById(location.hash.slice(1));
  const previous = current;
  current = target?.closest(".audit") ?? current;
  for (const audit of audits) audit.hidden = audit !== current;
  for (const tab of document.querySelectorAll(".tabs a")) tab.setAttribute("aria-current", tab.hash === `#${current.id}`);
  if (current !== previous && target !== current) target.scrollIntoView();
}

audits.forEach(setUpTable);
showCurrent();
addEventListener("hashchange", showCurrent);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  current.querySelector("input")?.focus();
});
