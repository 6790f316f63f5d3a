// Keeps what is typed in a correction, in this tab, until it is saved or discarded.

import { ask, fragment, notice } from "./forms.js";
import { PREFIX, draftKeys } from "./unsaved.js";

const list = document.getElementById("drafts");
const forms = [...document.querySelectorAll("form[data-draft]")];
// By control, what the last request sent: more may have been typed before the answer.
const sent = new Map();

const controlsOf = (form) => [...form.querySelectorAll("[data-seen], textarea")];
const keyOf = (control) => `${PREFIX}${control.form.dataset.draft}/${control.name}`;
const versionOf = (control) => control.dataset.seen ?? control.form.elements.seen.value;
const savedIn = (control) => control.defaultValue ?? [...control.options].find((each) => each.defaultSelected).value;
const draftAt = (key) => JSON.parse(sessionStorage.getItem(key));
const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

// The version stays the one on which typing began, so that a clash is told until the draft is saved.
function keep(control) {
  const { title, address } = control.form.dataset;
  const key = keyOf(control);
  if (control.value === savedIn(control)) return sessionStorage.removeItem(key);
  const version = draftAt(key)?.version ?? versionOf(control);
  sessionStorage.setItem(key, JSON.stringify({ value: control.value, version, title, address }));
}

async function showClash(control, line) {
  line.hidden = false;
  const body = JSON.stringify({ old: savedIn(control), new: control.value });
  try {
    const response = await ask(list.dataset.compare, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    line.after((await fragment(response)).body.firstElementChild);
  } catch (error) {
    line.after(notice(error.message));
  }
}

function restore(form) {
  const restored = copyOf("draft-restored");
  const typed = controlsOf(form).filter((control) => draftAt(keyOf(control)));
  for (const control of typed) {
    const { value, version } = draftAt(keyOf(control));
    control.value = value;
    if (value === savedIn(control)) sessionStorage.removeItem(keyOf(control));
    else if (version !== versionOf(control)) showClash(control, restored.querySelector(".clash"));
  }
  if (!typed.some((control) => draftAt(keyOf(control)))) return;
  restored.querySelector("button").addEventListener("click", () => {
    form.reset();
    controlsOf(form).forEach(keep);
    restored.remove();
    typed[0].focus();
  });
  form.prepend(restored);
  form.closest("details")?.setAttribute("open", "");
}

function listElsewhere() {
  const here = new Set(forms.flatMap(controlsOf).map(keyOf));
  for (const key of draftKeys().filter((each) => each.startsWith(PREFIX + list.dataset.prefix) && !here.has(each))) {
    const { value, title, address } = draftAt(key);
    const item = copyOf("draft-elsewhere");
    Object.assign(item.querySelector("a"), { href: address, textContent: title });
    Object.assign(item.querySelector("p"), { textContent: value, tabIndex: 0 });
    item.querySelector("button").addEventListener("click", () => {
      sessionStorage.removeItem(key);
      item.remove();
      list.hidden = !list.querySelector(".draft");
      document.getElementById("content").focus();
    });
    list.append(item);
    list.hidden = false;
  }
}

for (const form of forms) {
  const controls = controlsOf(form);
  form.addEventListener("input", ({ target }) => keep(target));
  form.addEventListener("submit", () => form.ariaBusy === "true" || controls.forEach((each) => sent.set(each, each.value)));
  form.addEventListener("saved", () => {
    for (const control of controls) if (draftAt(keyOf(control))?.value === sent.get(control)) sessionStorage.removeItem(keyOf(control));
  });
}

if (list) {
  forms.forEach(restore);
  listElsewhere();
}
