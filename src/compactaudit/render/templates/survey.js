"use strict";

// Sorts the sessions by the column whose heading is picked. The order lives in the address, so reload keeps it.
const table = document.querySelector(".sortable");
const headings = [...table.tHead.rows[0].cells].filter((cell) => cell.querySelector("button"));
const collator = new Intl.Collator("en", { numeric: true });

function sort() {
  const view = new URLSearchParams(location.hash.slice(1));
  const heading = headings[view.get("sort") ?? 0];
  if (!heading) return;
  const direction = view.has("down") ? -1 : 1;
  const value = (row) => row.cells[heading.cellIndex].textContent.replaceAll(",", "");
  for (const each of headings) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => direction * collator.compare(value(a), value(b))));
}

headings.forEach((heading, column) => {
  heading.querySelector("button").addEventListener("click", () => {
    const now = heading.getAttribute("aria-sort");
    const isDown = now ? now === "ascending" : heading.matches(".number");
    location.hash = `sort=${column}${isDown ? "&down" : ""}`;
  });
});
addEventListener("hashchange", sort);
sort();
