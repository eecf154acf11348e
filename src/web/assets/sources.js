// Where a file comes from: a picker, a drop, a site or a lesson. Each is a step that can be undone.

import { open, readJson, utf8 } from "./api.js";
import { element, field, onClick } from "./dom.js";
import { BLANK, change, current, isBlank } from "./history.js";
import { messageOf, showFailure, showNotice, showProgress } from "./messages.js";
import { showPanel } from "./results.js";
import { send } from "./transport.js";

/** @import { Source, State } from "./history.js" */
/** @typedef {{ source: Source, question?: Partial<Pick<State, "agents" | "parser" | "urls">> }} Loaded */

let loading = new AbortController();

/** Gives up on the file that is on its way, if one is. */
export function cancelLoading() {
  loading.abort();
  showProgress("");
}

/**
 * Replaces the source, unless the new one cannot be read. What the user set for the old one goes.
 * @param {string} name
 * @param {(signal: AbortSignal) => Promise<Loaded>} read
 */
async function load(name, read) {
  cancelLoading();
  const { signal } = (loading = new AbortController());
  showFailure("");
  showProgress(`Opening ${name}…`);
  try {
    const { source, question } = await read(signal);
    const opened = await open({ source, base: null, view: "text" });
    if (signal.aborted) return;
    const hadWork = !isBlank(current());
    change({ ...opened, isEdited: false, status: "", mediaType: "", ...question });
    showPanel(question?.urls ? "urls" : "findings");
    if (hadWork) showNotice(`Opened ${source.name} in place of the earlier text.`);
  } catch (error) {
    if (signal.aborted) return;
    const kept = isBlank(current()) ? "" : "\nThe editor still shows the earlier text.";
    showFailure(messageOf(error) + kept, { hidesResults: true });
  }
  showProgress("");
}

/** @param {FileList | null} files */
function loadFile(files) {
  const [file, ...others] = files ?? [];
  if (!file) return;
  load(file.name, async () => {
    const { maxSize, tooLarge } = element("analyser").dataset;
    if (others.length > 0) throw new Error("This page takes one file at a time.");
    if (file.size > Number(maxSize)) throw new Error(tooLarge);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`Cannot read ${file.name}. Is it a folder?`);
    });
    return { source: { name: file.name, file: bytes } };
  });
}

/**
 * The URLs to test, with one more in front.
 * @param {string} url
 */
function withUrl(url) {
  const others = current().urls === BLANK.urls ? [] : current().urls.split("\n");
  return [url, ...others.filter((other) => other !== url)].join("\n");
}

function loadSite() {
  const typed = field("address").value;
  load("the site", async (signal) => {
    const { robotsTxt, page } = readJson(await send("address", utf8(typed), signal));
    signal.throwIfAborted();
    showProgress(`Fetching ${robotsTxt}…`);
    const file = await send("fetch", utf8(typed), signal);
    const source = { name: robotsTxt, file, isFetched: true };
    return { source, question: page ? { urls: withUrl(page) } : undefined };
  });
}

/** A lesson links to its sample, with its question. */
export function loadLinkedSample() {
  const { sample, lesson, agents, urls } = Object.fromEntries(new URLSearchParams(location.search));
  if (!sample) return;
  // A reload must not open it again, over the edits.
  history.replaceState(null, "", location.pathname);
  load(sample, async (signal) => {
    const response = await fetch(`samples/${encodeURIComponent(sample)}`, { signal });
    if (!response.ok) throw new Error(`There is no sample called ${sample}.`);
    const source = { name: sample, file: await response.arrayBuffer(), lesson };
    return { source, question: urls ? { agents, parser: "", urls } : undefined };
  });
}

export function listenForSources() {
  element("file").addEventListener("change", () => {
    loadFile(field("file").files);
    field("file").value = "";
  });
  document.getElementById("site")?.addEventListener("submit", (event) => {
    event.preventDefault();
    loadSite();
  });
  onClick("#cancel", () => {
    cancelLoading();
    (document.getElementById("address") ?? element("file")).focus();
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") loadFile(event.dataTransfer.files);
    });
  }
}
