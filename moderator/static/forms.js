// What every page does for its forms.

// A double click on a slow connection would send a form twice.
const sentAt = new WeakMap();
const PATIENCE = 4000; // Milliseconds, after which a second try is meant.

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (!navigator.onLine && !isReachable) {
    event.preventDefault();
    sendIfReachable(form, event.submitter);
  } else if (event.timeStamp - sentAt.get(form) < PATIENCE) {
    event.preventDefault();
  } else {
    sentAt.set(form, event.timeStamp);
    if (form.id === "sign-out") {
      sessionStorage.clear();
      localStorage.setItem("member", "");
    }
  }
});

// A page that the back button brings back starts afresh.
window.addEventListener("pageshow", () => [...document.forms].forEach((form) => sentAt.delete(form)));

// With no network, the browser's error page would replace the form. But a site on this very
// machine needs no network, so it is tried first.
let isReachable = false;

async function sendIfReachable(form, submitter) {
  const icon = document.querySelector("link[rel=icon]").href;
  isReachable = await fetch(icon, { cache: "no-store" }).then(() => true, () => false);
  failed.hidden = isReachable;
  if (isReachable) form.requestSubmit(submitter);
  isReachable = false;
}

const failed = document.getElementById("failed");
failed?.querySelector("button").addEventListener("click", () => (failed.hidden = true));

// The tab keeps drafts for one member, who may have to sign in again. Another's arrival ends them.
const { member } = document.body.dataset;
if (member && sessionStorage.getItem("member") !== member) {
  sessionStorage.clear();
  sessionStorage.setItem("member", member);
}

// All tabs share one session. When its member changes, a tab must not go on showing the last one's.
if (member) localStorage.setItem("member", member);

function leaveIfNotTheirs() {
  const now = localStorage.getItem("member");
  if (!member || now === null || now === member) return;
  sessionStorage.clear();
  document.body.replaceChildren();
  location.replace(location.pathname);
}

window.addEventListener("storage", leaveIfNotTheirs);
window.addEventListener("pageshow", (event) => event.persisted && leaveIfNotTheirs());
