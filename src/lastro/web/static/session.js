// Takes a person whose session has expired to the login, and puts back what they had typed when they return.

const KEPT = "typed";
// editing.js keeps the corrections, which have `data-seen`.
const TYPED = ":is(textarea, select, input):not([type=hidden], [type=password], [type=file], [data-seen])";

// A page's address leads to the login and back. In Airflow's frame that is Airflow's, which mirrors the frame's.
export function logInAgain() {
  const typed = controls().filter(isChanged).map((control) => [keyOf(control), control[stateIn(control)]]);
  // If this page only says that the session expired, the one before it may have kept something.
  if (typed.length) sessionStorage.setItem(KEPT, JSON.stringify({ path: location.pathname, typed }));
  top.location.reload();
}

function putBack() {
  const kept = JSON.parse(sessionStorage.getItem(KEPT));
  sessionStorage.removeItem(KEPT);
  if (kept?.path !== location.pathname) return;
  const typed = new Map(kept.typed);
  for (const control of controls()) {
    if (typed.has(keyOf(control))) restore(control, typed.get(keyOf(control)));
  }
}

function restore(control, state) {
  control[stateIn(control)] = state;
  for (let fold = control.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

// A form with `autocomplete="off"` holds what must not reach the browser's disk, such as a client's draft.
const controls = () => [...document.querySelectorAll(TYPED)].filter(({ form }) => form && form.autocomplete !== "off");
const isTicked = ({ type }) => type === "checkbox" || type === "radio";
const stateIn = (control) => (isTicked(control) ? "checked" : "value");

function isChanged(control) {
  if (control.options) return control.selectedIndex !== Math.max([...control.options].findIndex((each) => each.defaultSelected), 0);
  return isTicked(control) ? control.checked !== control.defaultChecked : control.value !== control.defaultValue;
}

// A form's hidden fields say which chunk or document it is for.
function keyOf(control) {
  const { form, name, value } = control;
  const subject = [...form.querySelectorAll("[type=hidden]")].map((each) => each.value);
  return JSON.stringify([form.dataset.post, subject, name, isTicked(control) && value]);
}

// On `load`, as the pages' own scripts are listening by then. Airflow copies the frame's address just after it.
addEventListener("load", () => {
  if (document.getElementById("expired")) setTimeout(logInAgain, 500);
  else if (!document.getElementById("login")) putBack();
});
