"use strict";

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const figure = (cell) => (Number.isFinite(Number(cell.dataset.order)) ? Number(cell.dataset.order) : -Number.MAX_VALUE);
  const compare = (a, b) =>
    figure(a) - figure(b) || a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
  const rows = [...body.rows].sort((a, b) => sign * compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]));
  body.append(...rows);
}

function shape([kind, points, fill, stroke, size, text, align]) {
  const [x, y] = points;
  const [tag, attributes] = {
    polygon: ["polygon", { points, "stroke-width": 0.03 }],
    line: ["polyline", { points, "stroke-width": size, "stroke-linejoin": "round" }],
    disc: ["circle", { cx: x, cy: y, r: size, "stroke-width": 0.05 }],
    // Scaled down from an ordinary size: browsers refuse to lay out text a fraction of a pixel high.
    label: ["text", { transform: `translate(${x} ${y}) scale(${size / 20})`, "font-size": 20, "font-weight": 600,
                      "text-anchor": { left: "start", center: "middle", right: "end" }[align],
                      "dominant-baseline": "central" }],
  }[kind];
  const element = document.createElementNS(document.querySelector(".viewer svg").namespaceURI, tag);
  for (const [name, value] of Object.entries({ fill, stroke, ...attributes })) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

function startViewer(viewer) {
  const { marks, lines, games, bounds } = JSON.parse(viewer.querySelector("script").textContent);
  const [menu, slider, count, board, events, text] =
    ["select", "input", "output", "svg", "ul", "pre"].map((tag) => viewer.querySelector(tag));
  menu.append(...games.map((game) => new Option(game.name)));
  board.setAttribute("viewBox", bounds.join(" "));
  if (!marks.length) board.style.display = "none";

  function show(wanted) {
    const steps = games[menu.selectedIndex].steps;
    const at = Math.max(0, Math.min(wanted, steps.length - 1));
    // Each step keeps the first so many marks of the one before, and adds its own.
    const drawn = [];
    for (const [kept, added] of steps.slice(0, at + 1)) {
      drawn.length = kept;
      drawn.push(...added);
    }
    board.replaceChildren(...drawn.map((index) => shape(marks[index])));
    events.replaceChildren(...steps[at][2].map((index) => Object.assign(document.createElement("li"), { textContent: lines[index] })));
    text.textContent = steps[at][3].map((index) => lines[index]).join("\n");
    slider.max = steps.length - 1;
    slider.value = at;
    count.textContent = `Step ${at + 1} of ${steps.length}`;
  }

  const go = (way) => show({ first: 0, back: slider.valueAsNumber - 1, next: slider.valueAsNumber + 1, last: Infinity }[way]);
  for (const button of viewer.querySelectorAll("button")) button.onclick = () => go(button.dataset.go);
  slider.oninput = () => show(slider.valueAsNumber);
  menu.onchange = () => show(0);
  document.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: "back", ArrowRight: "next" }[event.key];
    const box = viewer.getBoundingClientRect();
    const wanted = viewer.contains(event.target) || (event.target === document.body && box.top < innerHeight && box.bottom > 0);
    if (way && wanted && !event.altKey && !event.metaKey) {
      event.preventDefault();
      go(way);
    }
  });
  show(0);
}

for (const heading of document.querySelectorAll("th")) heading.onclick = () => sortBy(heading);
for (const viewer of document.querySelectorAll(".viewer")) startViewer(viewer);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((folded) => (folded.open = true)));
