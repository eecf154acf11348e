// An overview works without this. It filters the inputs by what is typed and by the chart.

const filterBox = document.querySelector("input");
const showAll = document.getElementById("show-all");
const inputRows = [...document.querySelectorAll("details")];
/** @type {NodeListOf<HTMLAnchorElement>} */
const chartLinks = document.querySelectorAll("a[data-code]");
/** @type {HTMLAnchorElement | undefined} */
let chosenLink;

/** Hides the inputs that lack the chosen code or the typed text, and says how many are left. */
function filterInputs() {
  const wanted = filterBox?.value.trim().toLowerCase() ?? "";
  const { code, inputs } = chosenLink?.dataset ?? {};
  for (const row of inputRows) {
    const codes = row.dataset.codes ?? "";
    const text = `${row.querySelector("summary")?.textContent} ${codes}`.toLowerCase();
    row.hidden = !text.includes(wanted) || (code !== undefined && !codes.split(" ").includes(code));
  }
  for (const link of chartLinks) link.ariaCurrent = link === chosenLink ? "true" : null;

  const shown = inputRows.filter((row) => !row.hidden).length;
  const all = Number(inputs ?? inputRows.length);
  const count = shown === all ? `${shown}` : `${shown} of ${all.toLocaleString("en")}`;
  const matches = code ? `${count} with ${code}` : count;
  const isFiltered = Boolean(wanted || code);
  document.getElementById("matches")?.replaceChildren(isFiltered ? matches : "");
  showAll?.toggleAttribute("hidden", !isFiltered);
}

for (const link of chartLinks) {
  link.addEventListener("click", () => {
    chosenLink = link === chosenLink ? undefined : link;
    filterInputs();
  });
}

showAll?.addEventListener("click", () => {
  chosenLink = undefined;
  if (filterBox) filterBox.value = "";
  filterBox?.focus();
  filterInputs();
});

filterBox?.addEventListener("input", filterInputs);
document.getElementById("filters")?.removeAttribute("hidden");
