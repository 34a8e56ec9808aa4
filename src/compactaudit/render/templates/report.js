"use strict";

// The view lives in the address, after the #, so that Back, reload and a shared link all keep it.

const PAGE_ROWS = 25;
const WORST_FIRST = ["nowhere", "unchecked", "disk", "notes", "git", "kept"];
const FATE_GROUPS = {
  dropped: ["nowhere", "unchecked", "disk", "notes", "git"],
  unsafe: ["nowhere", "unchecked", "disk"],
  neither: ["nowhere", "disk"],
};
const collator = new Intl.Collator("en", { numeric: true });

const ORDERS = {
  "": (a, b) => WORST_FIRST.indexOf(a.fate) - WORST_FIRST.indexOf(b.fate) || collator.compare(b.family, a.family) || b.weight - a.weight,
  line: (a, b) => a.line - b.line,
  latest: (a, b) => b.line - a.line,
  text: (a, b) => collator.compare(a.text, b.text),
  kind: (a, b) => collator.compare(a.kind, b.kind),
  speaker: (a, b) => collator.compare(a.saidBy, b.saidBy),
  label: (a, b) => !a.label - !b.label || collator.compare(a.label, b.label),
};

const FILTERS = {
  compaction: (item, value) => String(item.compaction) === value,
  kind: (item, value) => item.kind === value || item.countedAs === value || item.family === value,
  fate: (item, value) => (FATE_GROUPS[value] ?? [value]).includes(item.fate) || item.keptBy === value,
  label: (item, value) => item.label === value,
  search(item, value) {
    item.haystack ??= fold([item.id, item.family, item.kind, item.text, ...item.facts.map(([, text]) => text)].join("\n"));
    return fold(value).split(/\s+/).every((word) => item.haystack.includes(word));
  },
};

function fold(text) {
  return text.toLowerCase().replace(/["'`‘’‚“”„«»‹›「」]/g, "");
}

// Transcript text reaches the page only as text nodes, never as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function readItems() {
  const { columns, rows } = JSON.parse(document.getElementById("items").textContent);
  return rows.map((row, index) => ({ index, ...Object.fromEntries(columns.map((column, at) => [column, row[at]])) }));
}

const items = readItems();
const panel = document.querySelector(".items");
const form = panel.querySelector("form");
const list = panel.querySelector("ol");
const more = panel.querySelector(".more");
const isSeries = form.elements.compaction.options.length > 2;
let view = new URLSearchParams();

function remember(how) {
  history[how](null, "", `#${view}`);
}

function openRows() {
  return new Set((view.get("open") ?? "").split(".").filter(Boolean));
}

function itemRow(item, isOpen) {
  const about = [item.kind, item.saidBy, isSeries && `compaction ${item.compaction}`, item.label !== "unlabelled" && item.label];
  const answers = item.answers ? [element("small", "muted", `answers ${item.answers}`)] : [];
  const head = element(
    "summary",
    "",
    element(item.family === "name" ? "code" : "span", "text", item.text, ...answers),
    element("span", "about", about.filter(Boolean).join(" · ")),
    element("span", `chip ${item.fate}`, item.fateWords),
  );
  const facts = [...item.facts, ["id", item.id]].flatMap(([term, text]) => [element("dt", "", term), element("dd", "", text)]);
  const row = element("details", "item", head, element("dl", "facts", ...facts));
  row.open = isOpen;
  head.addEventListener("click", () => {
    const open = openRows();
    if (row.open) open.delete(String(item.index));
    else open.add(String(item.index));
    view.set("open", [...open].join("."));
    remember("replaceState");
  });
  return element("li", "", row);
}

function matching(query) {
  const chosen = Object.keys(FILTERS).filter((name) => query.get(name));
  const wantsPassages = query.get("kind") === "passage";
  return items.filter((item) => (item.known || wantsPassages) && chosen.every((name) => FILTERS[name](item, query.get(name))));
}

function drawPassagesLink() {
  const link = panel.querySelector(".passages");
  const query = new URLSearchParams(view);
  query.set("kind", "passage");
  const count = view.get("kind") ? 0 : matching(query).filter((item) => !item.known).length;
  link.hidden = !count;
  link.hash = query;
  link.textContent = `Not counted: ${count.toLocaleString("en")} unjudged passage${count === 1 ? "" : "s"}`;
}

function draw() {
  const order = Object.hasOwn(ORDERS, view.get("order")) ? view.get("order") : "";
  const matches = matching(view).sort((a, b) => ORDERS[order](a, b) || a.index - b.index);
  const shown = matches.slice(0, Number(view.get("rows")) || PAGE_ROWS);
  const open = openRows();
  list.replaceChildren(...shown.map((item) => itemRow(item, open.has(String(item.index)) || item.id === view.get("search"))));
  more.hidden = shown.length === matches.length;
  const [first, matched, all] = [shown, matches, items.filter((item) => item.known)].map((each) => each.length.toLocaleString("en"));
  const count = view.get("kind") === "passage" ? `${matched} passages that nobody has judged` : `${matched} of ${all} items`;
  panel.querySelector("output").textContent = count + (more.hidden ? "." : `, first ${first} shown.`);
  drawPassagesLink();
}

function showAddress() {
  // A plain anchor, such as #words, leaves the list as it is.
  if (location.hash.length > 1 && !location.hash.includes("=")) return;
  view = new URLSearchParams(location.hash.slice(1));
  for (const field of form.querySelectorAll("[name]")) field.value = view.get(field.name) ?? "";
  draw();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", (event) => {
  const isStillTyping = event.target.name === "search" && view.has("search");
  view = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  remember(isStillTyping ? "replaceState" : "pushState");
  draw();
});
form.querySelector(".clear").addEventListener("click", () => {
  view = new URLSearchParams();
  remember("pushState");
  showAddress();
});
more.addEventListener("click", () => {
  const before = list.children.length;
  view.set("rows", Math.min(2 * before, before + 20 * PAGE_ROWS));
  remember("replaceState");
  draw();
  list.children[before].querySelector("summary").focus();
});
for (const link of document.querySelectorAll('a[href^="#"][href*="="]')) {
  // The address changes first, so that Back returns to where the link was.
  link.addEventListener("click", () => setTimeout(() => document.getElementById("items-title").scrollIntoView()));
}
addEventListener("hashchange", showAddress);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  form.elements.search.focus();
});
panel.hidden = false;
draw();
showAddress();
