// The editor: a text box, and under it the numbers and marks of the rows that are in view.

import { create, element } from "./dom.js";

/**
 * @typedef {[row: number, column: number]} Position
 * @typedef {{ from: Position, to: Position }} Range
 * @typedef {Range & { severity: string, message: string, finding: number | null }} Mark
 */

/** How many marks are underlined in one row, and up to which column. */
const MAX_MARKS = 8;
const MAX_COLUMN = 10_000;

const box = /** @type {HTMLTextAreaElement} */ (element("text"));
const layer = element("rows");

let text = "";
let lines = [""];
/** The worst come first. @type {Mark[]} */
let marks = [];
/** @type {[row: number, number: number][]} */
let renumberedRows = [];
let frame = 0;

/** A browser may round the height of a row when the page is zoomed. */
function rowHeight() {
  const stated = parseFloat(getComputedStyle(box).lineHeight);
  return box.scrollHeight > 2 * box.clientHeight ? box.scrollHeight / lines.length : stated;
}

/** @param {number} row */
function lineNumber(row) {
  const [first, number] = renumberedRows.findLast(([start]) => start <= row) ?? [0, 1];
  return number + row - first;
}

/**
 * @param {number} offset
 * @returns {Position}
 */
function positionAt(offset) {
  let [row, column] = [0, offset];
  while (row + 1 < lines.length && column > lines[row].length) column -= lines[row++].length + 1;
  return [row, column];
}

/**
 * @param {number} row
 * @param {Mark} mark
 */
function underline(row, { from, to, severity }) {
  const line = lines[row].slice(0, MAX_COLUMN);
  const [start, end] = [from[0] === row ? from[1] : 0, to[0] === row ? to[1] : line.length];
  const marked = create("mark", severity, line.slice(start, end));
  return create("span", "", create("span", "", line.slice(0, start), marked));
}

/** @param {number} row */
function drawRow(row) {
  const goesOn = row > 0 && lineNumber(row) === lineNumber(row - 1);
  const number = create("i", "", goesOn ? "↳" : String(lineNumber(row)));
  const own = marks.filter(({ from, to }) => from[0] <= row && row <= to[0]).slice(0, MAX_MARKS);
  if (own.length === 0) return create("div", "row", number);
  number.classList.toggle(
    "sign",
    own.some(({ from }) => from[0] === row),
  );
  // A mark over many rows is clear enough from their colour.
  const underlines = own.filter(({ from, to }) => to[0] - from[0] < 3);
  const drawn = create("div", `row marked ${own[0].severity}`, number);
  drawn.append(...underlines.reverse().map((mark) => underline(row, mark)));
  drawn.title = own.map((mark) => mark.message).join("\n");
  drawn.dataset.finding = String(own.find((mark) => mark.finding !== null)?.finding);
  return drawn;
}

function draw() {
  const [height, top] = [rowHeight(), box.scrollTop];
  const [caretRow] = positionAt(box.selectionStart);
  const end = Math.min(lines.length, (top + box.clientHeight) / height);
  const rows = [];
  for (let row = Math.max(0, Math.floor(top / height)); row < end; row++) {
    const drawn = drawRow(row);
    drawn.style.top = `${row * height - top}px`;
    drawn.classList.toggle("current", row === caretRow && text !== "");
    rows.push(drawn);
  }
  layer.style.setProperty("--scroll", `${-box.scrollLeft}px`);
  // A keystroke changes few rows, and the others need no new layout.
  const old = [...layer.children];
  for (const [index, drawn] of rows.entries()) {
    if (index >= old.length) layer.append(drawn);
    else if (!old[index].isEqualNode(drawn)) old[index].replaceWith(drawn);
  }
  for (const unused of old.slice(rows.length)) unused.remove();
}

function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
}

/**
 * Puts the caret at a position, and scrolls there unless it is in view.
 * @param {Position} position
 */
function reveal([wantedRow, column]) {
  const row = Math.min(wantedRow, lines.length - 1);
  const before = lines[row].slice(0, column);
  const offset = lines.slice(0, row).reduce((sum, line) => sum + line.length + 1, before.length);
  box.setSelectionRange(offset, offset);

  const height = rowHeight();
  const y = row * height - box.scrollTop;
  if (y < 0 || y + 2 * height > box.clientHeight) box.scrollTop += y - box.clientHeight / 3;
  element("ruler").textContent = before;
  const x = element("ruler").offsetWidth;
  element("ruler").textContent = "";
  box.scrollLeft = x < (box.clientWidth * 3) / 4 ? 0 : x - box.clientWidth / 4;
  redraw();
}

/**
 * Gives the editor the focus, with the caret at the start of `range`.
 * @param {Range} range
 */
export function goTo({ from: [row, column], to }) {
  box.focus({ preventScroll: true });
  // Padding may have pushed the text far out of view.
  const marked = lines[row]?.slice(column, to[0] === row ? to[1] : undefined) ?? "";
  reveal([row, column + Math.max(0, marked.search(/\S/))]);
  box.scrollIntoView({ block: "nearest" });
}

/**
 * Shows a text. Unless the user has just typed it, the caret goes to where it differs.
 * @param {string} shown
 * @param {boolean} isAnotherFile
 */
export function setText(shown, isAnotherFile) {
  if (shown === text) return;
  const old = text;
  [text, lines] = [shown, shown.split("\n")];
  if (box.value !== text) {
    let same = 0;
    while (!isAnotherFile && same < text.length && text[same] === old[same]) same++;
    const { scrollTop } = box;
    Object.assign(box, { value: text, scrollTop });
    [marks, renumberedRows] = [[], []];
    reveal(positionAt(same));
  }
  redraw();
}

/** @param {{ marks: Mark[], renumberedRows: [number, number][] }} annotations */
export function annotate(annotations) {
  ({ marks, renumberedRows } = annotations);
  redraw();
}

box.addEventListener("scroll", draw);
document.addEventListener("selectionchange", redraw);
new ResizeObserver(redraw).observe(box);
