// Follows Airflow's own choice of light or dark, which its UI keeps in the browser's storage.
// Not a module, so that it runs before the first paint.

function followAirflow() {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";
}

followAirflow();
addEventListener("storage", followAirflow);
addEventListener("pageshow", followAirflow);
