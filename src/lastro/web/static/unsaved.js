// Unsaved corrections last only as long as the tab, so that a client's text does not stay on a shared computer.
// Every page therefore warns before the tab is closed with any.

export const PREFIX = "lastro-draft:";
export const draftKeys = () => Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));

// Going to another of these pages loses nothing. In Airflow's frame, the login is reached by the top window.
let staying = false;
for (const { navigation } of new Set([window, top])) {
  navigation?.addEventListener("navigate", ({ destination, downloadRequest }) => {
    staying = !destination.sameDocument && downloadRequest === null && new URL(destination.url).origin === location.origin;
  });
}

addEventListener("beforeunload", (event) => {
  if (!staying && draftKeys().length) event.preventDefault();
  staying = false;
});
