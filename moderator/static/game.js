// What htmx leaves to do on a game's page: keeping what is typed, and staying current.

import { all, one, restoreBoard } from "./board.js";

// After a refusal, the address bar has the form's address and not the game's.
const { path } = one("#game").dataset;

// What is typed outlives swaps, reloads and signing in again. Orders belong to one position.
const keyOf = (box) => `${path} ${box.id} ${box.id === "orders" ? box.form.seen.value : ""}`;
const keep = (box) => sessionStorage.setItem(keyOf(box), box.value);

function restoreTyping() {
  for (const box of all(".typed, #orders")) {
    const kept = sessionStorage.getItem(keyOf(box));
    if (box.value || !kept) continue;
    box.value = kept;
    if (box.id !== "orders") continue;
    htmx.process(box); // Which it would do by itself only a moment later.
    htmx.trigger(box, "preview");
  }
}

let previewing;

document.addEventListener("input", ({ target: box }) => {
  if (box.matches(".typed, #orders")) keep(box);
  if (box.id !== "orders") return;
  clearTimeout(previewing);
  previewing = setTimeout(() => htmx.trigger(box, "preview"), 350);
});

// The second half of a double click would land on a menu that has not been read.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("#menu button")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

function warn(id) {
  if (!one(id).hidden) return;
  one(id).hidden = false;
  one(id).scrollIntoView({ block: "center" });
}

function refresh() {
  htmx.ajax("GET", path, { source: "#game", target: "#game", select: "#game", swap: "outerHTML" });
}

// No order may be sent for a position that its writer has not seen.
document.addEventListener("moved", () => (one("#orders")?.value.trim() ? warn("#moved") : refresh()));
document.addEventListener("asked", refresh);

const isClick = (source) => source.matches("button[formaction]");
const boxOf = (source) => (isClick(source) ? one("#orders") : source.matches("form") && source.querySelector(".typed"));

document.addEventListener("htmx:beforeRequest", (event) => {
  const source = event.target;
  if (source.id === "pulse" && (document.hidden || one(".past"))) event.preventDefault();
  if (isClick(source)) clearTimeout(previewing);
  // The answer replaces this box, and with it whatever was typed meanwhile.
  if (boxOf(source)) boxOf(source).readOnly = true;
});

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
  const source = requestConfig.elt;
  const box = boxOf(source);
  if (box) box.readOnly = false;
  if (source.id === "pulse" || xhr.status !== 200 || xhr.getResponseHeader("HX-Redirect")) return;
  one("#failed").hidden = true;

  if (isClick(source)) keep(one("#orders"));
  else if (box) sessionStorage.removeItem(keyOf(box));
  restoreTyping();
  restoreBoard(isClick(source));
  if (isClick(source)) moveFocusOn();
  // The slider swaps only the position, and the present has more than that.
  if (source.id === "at" && !one(".past")) refresh();

  const news = source.id === "game" ? one("#status") : (one(".past") ?? one(".told"));
  one("#announcer").textContent = news?.textContent ?? "";
});

for (const type of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(type, ({ target }) => target.id === "pulse" || warn("#failed"));
}

function moveFocusOn() {
  const next = one("#amount") ?? (one("#menu button") ? one("#menu") : one("#send"));
  next.focus({ preventScroll: true });
  next.select?.();
  if (!one(".spot")) next.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

restoreBoard(false);
// htmx reads its settings at this event too, and was first.
document.addEventListener("DOMContentLoaded", restoreTyping);
