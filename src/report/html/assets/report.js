// A report works without this. It selects bytes without moving the page, takes the focus along
// each link, and opens what is closed for printing.

/**
 * The link that made the selection, to which the focus returns.
 * @type {HTMLElement | undefined}
 */
let selectingLink;

function clearSelection() {
  for (const old of document.querySelectorAll(".details [aria-current]")) {
    old.removeAttribute("aria-current");
  }
}

/**
 * Marks a window of the inspector, the links to it and its lines in the trace.
 * @param {HTMLElement} pane
 * @param {HTMLElement} link
 */
function selectBytes(pane, link) {
  clearSelection();
  const rows = [...pane.querySelectorAll("a")].map((it) => document.querySelector(it.hash));
  const links = document.querySelectorAll(`.details a[href="#${pane.id}"]`);
  for (const element of [pane, ...rows, ...links]) element?.setAttribute("aria-current", "true");

  const trace = rows[0]?.closest(".trace");
  if (rows[0] && trace) {
    const below = rows[0].getBoundingClientRect().top - trace.getBoundingClientRect().top;
    trace.scrollBy(0, below - trace.clientHeight / 3);
  }
  selectingLink = link;
  // The style sheet keeps this clear of a phone's sheet.
  link.scrollIntoView({ block: "nearest" });
  pane.tabIndex = -1;
  pane.focus();
}

function closeInspector() {
  if (!document.querySelector(".window[aria-current]")) return;
  clearSelection();
  selectingLink?.focus();
}

/**
 * Lets the browser show the target of a link and give it the focus.
 * @param {HTMLElement} target
 */
function prepareTarget(target) {
  const inspector = document.querySelector(".inspector");
  if (inspector && getComputedStyle(inspector).position === "fixed") clearSelection();
  target.closest("details")?.setAttribute("open", "");
  if (target.tabIndex < 0) target.tabIndex = -1;
}

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest('a[href^="#"]');
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented) return;
  const target = document.getElementById(link.hash.slice(1));
  if (target?.matches(".window")) {
    event.preventDefault();
    selectBytes(target, link);
  } else if (target) {
    prepareTarget(target);
  } else if (link.matches(".close")) {
    // A window that the URL names closes only if the URL changes.
    if (!document.querySelector(".window:target")) event.preventDefault();
    closeInspector();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeInspector();
});

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open], .media, .trace *)");
  for (const section of closed) section.setAttribute("open", "");
  const restore = () => closed.forEach((section) => section.removeAttribute("open"));
  addEventListener("afterprint", restore, { once: true });
});
