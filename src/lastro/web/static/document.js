// Opens the page at the unit that was sought, and keeps the outline and the PDF's page at what is being read.

import "./editing.js";

const outline = document.querySelector(".outline");
const original = document.getElementById("original");
const units = [...document.querySelectorAll(".unit")];
const narrow = matchMedia("(max-width: 899px)");
// A unit that was sought or clicked stays the one being read, until the page has scrolled this far.
const HOLD_PIXELS = 120;
let heldAt = null;
let highlighted = "";

function showPage(number) {
  const field = original.querySelector("input");
  field.value = Math.min(Math.max(Number(number) || 1, 1), field.max);
  const address = `${original.dataset.from}${field.value}?${highlighted}`;
  const link = original.querySelector("a");
  if (!original.checkVisibility() || link.getAttribute("href") === address) return;
  link.href = original.querySelector("img").src = address;
  original.querySelector(".notice").hidden = true;
}

// A section that began in an earlier unit, or on an earlier page of chunks, has its link there.
function markInOutline(unit) {
  outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const linksTo = (each) => [...outline.querySelectorAll(`a[href="#${CSS.escape(each.id)}"]`)];
  const link = [...outline.querySelectorAll("[data-continued]"), ...units.slice(0, units.indexOf(unit) + 1).flatMap(linksTo)].at(-1);
  if (!link) return;
  link.ariaCurrent = "location";
  const [place, frame] = [link.getBoundingClientRect(), outline.getBoundingClientRect()];
  if (place.top < frame.top || place.bottom > frame.bottom) outline.scrollTop += place.top - frame.top - frame.height / 3;
}

// A unit that runs over several pages is taken to be spread evenly over them.
function pageAt(unit, line) {
  const { top, height } = unit.getBoundingClientRect();
  const pages = unit.dataset.pages?.split(" ") ?? [];
  return pages[Math.floor(Math.min(Math.max((line - top) / height, 0), 0.99) * pages.length)];
}

function read(unit, page, isChosen) {
  heldAt = isChosen ? scrollY : null;
  markInOutline(unit);
  highlighted = `chunk=${unit.closest(".chunk").id}${isChosen ? `&${unit.dataset.span}` : ""}`;
  if (original) showPage(page ?? original.querySelector("input").value);
}

function follow() {
  if (!units.length || original?.matches(":popover-open") || (heldAt !== null && Math.abs(scrollY - heldAt) < HOLD_PIXELS)) return;
  const line = innerHeight / 4;
  const unit = units.find((each) => each.getBoundingClientRect().bottom > line) ?? units.at(-1);
  read(unit, pageAt(unit, line), false);
}

// In a long unit, the passage that matched may be a screen below its heading.
function land(unit, page) {
  unit.focus({ preventScroll: true });
  unit.scrollIntoView();
  const best = [...unit.querySelectorAll(".best")];
  if (best.at(-1)?.getBoundingClientRect().bottom > innerHeight) scrollBy(0, best[0].getBoundingClientRect().top - innerHeight / 4);
  read(unit, page, true);
}

// The browser scrolls a box to its caret when it gets the focus. The server counts code points.
function openForm(control) {
  const caret = [...control.value].slice(0, Number(control.dataset.wanted)).join("").length;
  control.setSelectionRange(caret, caret);
  control.focus();
  control.scrollIntoView({ block: "center" });
  heldAt = scrollY;
}

function arrive() {
  const sought = document.querySelector(".unit#sought");
  const isNew = performance.getEntriesByType("navigation")[0].type === "navigate";
  if (!sought || !isNew) return follow();
  land(sought, original?.querySelector("input").defaultValue);
  const wanted = document.querySelector("[data-wanted]");
  if (wanted) openForm(wanted);
}

// On a narrow screen the PDF's page covers the text when it is asked for.
function layOut() {
  outline.open = !narrow.matches;
  if (!original) return;
  original.popover = narrow.matches ? "auto" : null;
  original.querySelector("[popovertarget]").autofocus = narrow.matches;
}

let pause;
addEventListener("scroll", () => {
  clearTimeout(pause);
  pause = setTimeout(follow, 120);
});

document.addEventListener("click", (event) => {
  const { target } = event;
  const [unit, link] = [target.closest(".unit"), target.closest("a")];
  const place = link?.getAttribute("href")?.startsWith("#") ? document.getElementById(link.hash.slice(1)) : null;
  if (link?.dataset.page) {
    event.preventDefault();
    if (narrow.matches) original.showPopover();
    read(unit, link.dataset.page, true);
  } else if (place?.matches(".unit")) {
    setTimeout(() => land(place, place.dataset.pages?.split(" ")[0]));
  } else if (place) {
    // Not every browser opens a closed list for a link that leads into it.
    place.closest("details")?.setAttribute("open", "");
  } else if (unit && !link) {
    read(unit, pageAt(unit, event.clientY), true);
  } else if (target.dataset.turn) {
    showPage(Number(original.querySelector("input").value) + Number(target.dataset.turn));
  }
});

original?.addEventListener("change", ({ target }) => showPage(target.value));
original?.querySelector("img").addEventListener("error", () => (original.querySelector(".notice").hidden = false));

// Once saved, the page comes back with its form closed, and with the focus where the person was.
document.addEventListener("saved", () => {
  const address = new URL(location);
  address.searchParams.delete("edit");
  address.hash = "";
  history.replaceState(null, "", address);
});

narrow.addEventListener("change", () => {
  layOut();
  follow();
});
layOut();
// The browser goes to the address's fragment by itself, and must have done so first.
addEventListener("load", () => requestAnimationFrame(arrive));
