// Keeps the keyboard's place: across the reload that follows an action, and when a question is dismissed.

const KEY = "part";

document.addEventListener("submit", ({ target }) => sessionStorage.setItem(KEY, target.dataset.focus ?? ""));

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-dismiss]")) return;
  const place = target.form.parentElement;
  place.replaceChildren();
  document.querySelector(`[data-into="${place.id}"] button`).focus();
});

document.getElementById(sessionStorage.getItem(KEY))?.focus();
sessionStorage.removeItem(KEY);
