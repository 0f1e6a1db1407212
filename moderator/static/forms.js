// A double click on a slow connection would send a form twice.

const sentAt = new WeakMap();
const PATIENCE = 4000; // Milliseconds, after which a second try is meant.

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (event.timeStamp - sentAt.get(event.target) < PATIENCE) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});

// A page that the back button brings back starts afresh.
window.addEventListener("pageshow", () => [...document.forms].forEach((form) => sentAt.delete(form)));
