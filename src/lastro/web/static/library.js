// Keeps the runs and the documents' progress up to date.

import { ask, fragment, notice } from "./forms.js";
import "./upload.js";

const POLL_MS = 2000;
// Progress takes reading the documents' files, which a run has better use for.
const POLLS_PER_REFRESH = 6;

const byId = (id) => document.getElementById(id);
const freshPage = async (part) => fragment(await ask(byId(part).dataset.from));
const runsIn = (root) => [...root.querySelectorAll("li[data-state]")];

function swap(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const focused = old.contains(document.activeElement) && document.activeElement;
  old.replaceWith(fresh);
  if (!focused) return;
  const isSame = ({ id, href, className }) =>
    focused.id ? id === focused.id : href && href === focused.href && className === focused.className;
  ([...fresh.querySelectorAll("[id], a")].find(isSame) ?? fresh).focus({ preventScroll: true });
}

async function refreshDocuments(...others) {
  const page = await freshPage("documents");
  for (const id of ["documents", "totals", ...others]) swap(byId(id), page.getElementById(id));
}

// Returns whether a run has begun or ended. Until then only its progress changes, and a budget being typed stays.
async function refreshRuns() {
  const [old, fresh] = [byId("runs"), (await freshPage("runs")).getElementById("runs")];
  const known = new Set(runsIn(old).map(({ id, dataset }) => id + dataset.state));
  const changed = runsIn(fresh).filter(({ id, dataset }) => !known.has(id + dataset.state));
  if (!changed.length && known.size === runsIn(fresh).length) {
    const parts = [...fresh.querySelectorAll("[data-live]")];
    old.querySelectorAll("[data-live]").forEach((part, number) => swap(part, parts[number]));
    return false;
  }
  // What a run has to say at its end is not folded away from one who was watching.
  fresh.querySelector("details")?.toggleAttribute("open", true);
  swap(old, fresh);
  byId("announcement").textContent = changed.map(({ dataset }) => dataset.says).join(". ");
  return true;
}

async function follow() {
  if ("partial" in byId("documents").dataset) await refreshDocuments();
  let trouble;
  for (let poll = 1; byId("runs").dataset.active !== "0"; poll++) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    try {
      if (await refreshRuns()) await refreshDocuments("waiting", "reference");
      else if (poll % POLLS_PER_REFRESH === 0) await refreshDocuments();
      trouble?.remove();
    } catch (error) {
      // A server that is restarting answers again, and then shows the run as interrupted.
      if (error.status && error.status < 500) throw error;
      if (!trouble?.isConnected) byId("runs").before((trouble = notice(error.message)));
    }
  }
}

follow().catch((error) => byId("documents").prepend(notice(error.message)));
