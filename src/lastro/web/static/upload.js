// Uploads the files or folders that were chosen or dropped, and shows their estimate.

import { ask, fragment, notice, sendFile } from "./forms.js";
import "./refocus.js";

const form = document.getElementById("upload");
const place = document.getElementById("estimate");
// The files whose estimate is shown, each with its path and, once it is sent, its upload's id.
let batch = [];

const postJson = (address, body) => ask(address, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

async function* filesUnder(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    yield await new Promise((resolve) =>
      entry.file((file) => resolve({ path, file }), ({ message }) => resolve({ path, refusal: message })),
    );
    return;
  }
  // A reader gives a folder's entries a hundred at a time.
  const reader = entry.createReader();
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const child of some) yield* filesUnder(child);
  }
}

async function dropped({ items }) {
  // The list is emptied as soon as the event's handler waits for anything.
  const things = [...items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const files = [];
  for (const thing of things) {
    if (thing instanceof File) files.push({ path: thing.name, file: thing });
    else for await (const each of filesUnder(thing)) files.push(each);
  }
  return files;
}

async function send(each) {
  try {
    each.id = (await (await sendFile(form.dataset.upload, each.file.name, each.file)).json()).data.id;
  } catch ({ message }) {
    each.refusal = message;
  }
}

async function estimateOf(files, say) {
  const words = form.dataset;
  if (!files.length) throw new Error(words.none);
  if (files.length > words.most) throw new Error(words.tooMany);
  for (const [number, each] of files.entries()) {
    if (files !== batch) return null;
    say(words.sending.replace("{done}", number + 1).replace("{total}", files.length));
    if (each.file) await send(each);
  }
  say(words.reading);
  const { folder, conversations, replaces } = form.elements;
  const response = await postJson(words.estimate, {
    files: files.map(({ path, id, refusal }) => ({ path, id, refusal })),
    folder: folder?.value,
    conversations: conversations.checked,
    replaces: replaces?.value,
  });
  return (await fragment(response)).body.firstElementChild;
}

async function offer(files) {
  batch = files;
  const waiting = Object.assign(notice("", "running"), { role: "status" });
  const earlier = [...place.querySelectorAll("[name=ids]")].map(({ value }) => value);
  place.replaceChildren(waiting);
  const result = await (earlier.length ? postJson(form.dataset.discard, { ids: earlier }) : Promise.resolve())
    .then(() => estimateOf(files, (text) => (waiting.textContent = text)))
    .catch((error) => notice(error.message));
  // If other files were chosen meanwhile, these ones' place is gone.
  if (files !== batch) return;
  waiting.replaceWith(result);
  result.focus();
}

form?.addEventListener("submit", (event) => event.preventDefault());

form?.addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    offer([...target.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    target.value = "";
  } else if (batch.length) {
    // Another folder has other namesakes, other keys and perhaps another privacy.
    offer(batch.map(({ path, file, refusal }) => (file ? { path, file } : { path, refusal })));
  }
});

// On a slow connection, a person may have chosen before this script came.
for (const input of form?.querySelectorAll("input[type=file]") ?? []) {
  if (input.files.length) input.dispatchEvent(new Event("change", { bubbles: true }));
}

// Anywhere on the page: a file that missed the box would take the browser away to it.
for (const type of form ? ["dragover", "dragleave", "drop"] : []) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("over", type === "dragover");
    if (type === "drop") dropped(event.dataTransfer).then(offer, (error) => place.replaceChildren(notice(error.message)));
  });
}
