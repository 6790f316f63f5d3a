// Keeps the controls true to the results, finds a filter's values by name, copies references, and fetches the answer's offer.

import { ask, fragment, notice } from "./forms.js";

const TYPING_MS = 150;
const TOLD_MS = 3000;

const [form, filters, answer, toast] = ["search", "filters", "answer", "toast"].map((id) => document.getElementById(id));
const part = async (address, options) => (await fragment(await ask(address, options))).body.firstElementChild;

// A page that Back takes from the browser's memory still holds the changes that led away from it.
addEventListener("pageshow", ({ persisted }) => persisted && form.reset());

// On a phone, open filters would push the hits off the screen.
if (matchMedia("(max-width: 899px)").matches && filters && !filters.contains(document.activeElement)) filters.open = false;

for (const box of document.querySelectorAll("[data-finds]")) {
  const [status, place] = ["[role=status]", ".named"].map((selector) => box.parentElement.querySelector(selector));
  let request;
  box.addEventListener("input", async () => {
    request?.abort();
    const { signal } = (request = new AbortController());
    await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
    const address = `${box.dataset.finds}&${new URLSearchParams({ named: box.value })}`;
    const found = box.value ? await part(address, { signal }).catch((error) => notice(error.message)) : "";
    if (signal.aborted) return;
    place.replaceChildren(found);
    status.textContent = found.dataset?.status ?? "";
  });
}

// Over plain http a page has no `navigator.clipboard`.
async function copy(text) {
  if (navigator.clipboard && (await navigator.clipboard.writeText(text).then(() => true, () => false))) return true;
  const focused = document.activeElement;
  const holder = Object.assign(document.createElement("textarea"), { className: "unseen", readOnly: true, value: text });
  focused.after(holder);
  holder.select();
  const copied = document.execCommand("copy");
  holder.remove();
  focused.focus();
  return copied;
}

let told;
document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copy) return;
  target.focus();
  toast.textContent = (await copy(target.dataset.copy)) ? form.dataset.copied : form.dataset.notCopied;
  clearTimeout(told);
  told = setTimeout(() => toast.replaceChildren(), TOLD_MS);
});

// This costs nothing, and the hits do not wait for it. Only the button in it pays.
answer?.replaceChildren(await part(answer.dataset.from).catch((error) => notice(error.message, "unverified")));
