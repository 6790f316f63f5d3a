// Sends the draft, which is the pasted text or else a file, and shows a result only while it is that draft's.

import { ask, fragment, notice, sendFile } from "./forms.js";

const form = document.getElementById("draft");
const [place, fileName] = ["verified", "draft-name"].map((id) => document.getElementById(id));
const { text, file: chooser, remove, kind: kinds, as_of: day } = form.elements;
const words = form.dataset;

let file = null;
let request = null;

// Takes away the result, and any that is still on its way.
function show(...nodes) {
  request?.abort();
  request = null;
  place.replaceChildren(...nodes);
}

function status(message, kind) {
  return Object.assign(notice(message, kind), { role: "status" });
}

async function send(signal) {
  const asOf = day.value ? { as_of: day.value } : {};
  if (!file) {
    const checks = Object.fromEntries([...kinds].map(({ value, checked }) => [`check_${value}`, checked]));
    const body = JSON.stringify({ text: text.value, ...checks, ...asOf });
    return ask(words.text, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
  }
  const query = new URLSearchParams(asOf);
  for (const { value, checked } of kinds) if (!checked) query.append("skip", value);
  const { name } = file;
  // A browser will not read a file that was saved again since it was chosen.
  const content = await file.arrayBuffer().catch(() => Promise.reject(new Error(words.unreadable)));
  return sendFile(`${words.file}?${query}`, name, content, signal);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  show(status(words.waiting, "running"));
  const { signal } = (request = new AbortController());
  const result = await send(signal)
    .then(fragment)
    .then((page) => page.body.firstElementChild, (error) => notice(error.message));
  if (signal.aborted) return;
  show(result);
  result.focus();
});

form.addEventListener("input", ({ target }) => {
  if (target === chooser || !place.firstChild || "stale" in place.firstChild.dataset) return;
  show(status(words.changed, "unverified"));
  place.firstChild.dataset.stale = "";
});

function choose(chosen) {
  show();
  file = chosen;
  fileName.textContent = file?.name ?? "";
  text.hidden = text.disabled = Boolean(file);
  fileName.hidden = remove.hidden = !file;
  // So that choosing the same file, once it is corrected, is a change.
  chooser.value = "";
  if (file) form.requestSubmit();
  else text.focus();
}

chooser.addEventListener("change", () => chooser.files.length && choose(chooser.files[0]));
remove.addEventListener("click", () => choose(null));

// Anywhere on the page, since a file that misses the form would be opened in the page's place.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const { types, files } = event.dataTransfer;
    if (!types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("over", type === "dragover");
    if (type !== "drop") return;
    if (files.length === 1) choose(files[0]);
    else show(notice(words.several));
  });
}

place.addEventListener("click", ({ target }) => {
  const { download, content } = target.dataset;
  if (!download) return;
  const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
});
