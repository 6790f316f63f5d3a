// Sends the pages' forms as JSON, which is all that the server takes, and shows what came of it.

import { logInAgain } from "./session.js";
import "./unsaved.js";

const words = document.body.dataset;

export async function ask(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error(words.offline);
  });
  if (response.ok) return response;
  if (response.status === 401 && !document.getElementById("login")) {
    logInAgain();
    throw new Error(words.expired);
  }
  const { error } = await response.json().catch(() => ({}));
  const failure = new Error(error?.translation ?? words.offline);
  throw Object.assign(failure, { status: response.status });
}

// The name goes in a header, as an address is written to access logs.
export function sendFile(address, name, body, signal) {
  const headers = { "Content-Type": "application/octet-stream", "X-File-Name": encodeURIComponent(name.toWellFormed()) };
  return ask(address, { method: "POST", headers, body, signal });
}

// The server's own templates made this HTML, and escaped all text in it.
export async function fragment(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  localiseTimes(page);
  return page;
}

export function notice(text, kind = "invalid") {
  return Object.assign(document.createElement("p"), { className: `notice ${kind}`, role: "alert", textContent: text });
}

function localiseTimes(root) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of root.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

// A control with `data-seen` is part of a correction: it is sent only if changed, with the version it showed.
function bodyOf(form) {
  const body = {};
  for (const control of form.elements) {
    const { name, type, value, dataset } = control;
    if (!name || (type === "date" && !value) || (type === "radio" && !control.checked)) continue;
    if ("list" in dataset) {
      (body[name] ??= []).push(value);
    } else if (!dataset.seen) {
      body[name] = type === "checkbox" ? control.checked : value;
    } else if (control.options ? !control.selectedOptions[0].defaultSelected : value !== control.defaultValue) {
      (body.values ??= {})[name] = value;
      (body.seen ??= {})[name] = dataset.seen;
    }
  }
  if (form.querySelector("[data-seen]") && !body.values) throw new Error(words.unchanged);
  return JSON.stringify(body);
}

async function send(form) {
  const { post, into, then, done } = form.dataset;
  const response = await ask(post, { method: "POST", headers: { "Content-Type": "application/json" }, body: bodyOf(form) });
  if (into) {
    const result = (await fragment(response)).body.firstElementChild;
    document.getElementById(into).replaceChildren(result);
    result.focus();
    return;
  }
  const { data } = await response.json();
  form.dispatchEvent(new Event("saved", { bubbles: true }));
  if (done) sessionStorage.setItem("toast", [done, ...(data.warnings ?? [])].join(" "));
  // The login is reached with the fragment of the address that was asked for.
  if (form.id === "login") location.replace(then + location.hash);
  else if (then) location.assign(then);
  else location.reload();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const button = event.submitter ?? form.querySelector("button");
  form.ariaBusy = button.ariaBusy = "true";
  form.querySelector(".notice")?.remove();
  try {
    await send(form);
  } catch (error) {
    form.append(notice(error.message));
  } finally {
    form.ariaBusy = button.ariaBusy = "false";
  }
});

// A filter applies at once, and has the focus again on the page that it leads to.
document.addEventListener("change", ({ target }) => {
  if (!("submits" in target.dataset)) return;
  sessionStorage.setItem("focus", `${target.name}=${target.value}`);
  target.form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.requestSubmit();
  }
});

function taken(name) {
  const value = sessionStorage.getItem(name);
  sessionStorage.removeItem(name);
  return value;
}

const focus = taken("focus");
[...document.querySelectorAll("[data-submits]")].find(({ name, value }) => `${name}=${value}` === focus)?.focus();

const toast = document.getElementById("toast");
toast.textContent = taken("toast");
setTimeout(() => toast.replaceChildren(), 4000 + 80 * toast.textContent.length);

localiseTimes(document);
