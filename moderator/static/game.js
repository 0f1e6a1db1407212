// What htmx leaves to do on a game's page: keeping what is typed, and staying current.

import { all, one, restoreBoard } from "./board.js";

const { path } = one("#game").dataset;

// The address names an earlier position or the game, and never the form that was refused.
function showAddress() {
  const at = one(".past")?.dataset.at;
  const address = at ? `${path}?at=${at}` : path;
  if (address !== location.pathname + location.search) history.replaceState(null, "", address);
}

// What is typed outlives swaps, reloads and signing in again. It belongs to one member, and orders
// to one position as well.
const keyOf = (box) => [one("#game").dataset.member, path, box.id, box.id === "orders" && box.form.seen.value].join(" ");
const keep = (box) => sessionStorage.setItem(keyOf(box), box.value);

document.addEventListener("sent", () => sessionStorage.removeItem(keyOf(one("#orders"))));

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
  dropOldNews();
  clearTimeout(previewing);
  previewing = setTimeout(() => htmx.trigger(box, "preview"), 350);
});

// The second half of a double click would land on a menu that has not been read.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("#menu button")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

function warnOfMove() {
  if (!one("#moved").hidden) return;
  one("#moved").hidden = false;
  one("#moved").scrollIntoView({ block: "center" });
}

// "Your orders were played" must not stand above a later turn, or orders that have not been sent.
function dropOldNews() {
  for (const notice of all("main > .notice.success")) notice.remove();
}

function refresh() {
  htmx.ajax("GET", path, { source: "#game", target: "#game", select: "#game", swap: "outerHTML" });
}

// No order may be sent for a position that its writer has not seen.
document.addEventListener("moved", () => (one("#orders")?.value.trim() ? warnOfMove() : refresh()));
document.addEventListener("asked", refresh);

const isClick = (source) => source.matches("button[formaction]");
const boxOf = (source) => (isClick(source) ? one("#orders") : source.matches("form") && source.querySelector(".typed"));

document.addEventListener("htmx:beforeRequest", (event) => {
  const source = event.target;
  if (source.id === "pulse" && (document.hidden || one(".past, #send.htmx-request"))) event.preventDefault();
  if (isClick(source) || source.id === "send") clearTimeout(previewing);
  // The answer replaces this box, and with it whatever was typed meanwhile.
  if (boxOf(source)) boxOf(source).readOnly = true;
});

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
  const source = requestConfig.elt;
  const box = boxOf(source);
  if (box) box.readOnly = false;
  if (source.id === "pulse" || xhr.status !== 200 || xhr.getResponseHeader("HX-Redirect")) return;
  one("#failed").hidden = true;

  if (isClick(source) || ["game", "orders", "send"].includes(source.id)) dropOldNews();
  if (isClick(source)) keep(one("#orders"));
  else if (box) sessionStorage.removeItem(keyOf(box));
  restoreTyping();
  restoreBoard(isClick(source) || source.id === "game");
  if (isClick(source)) moveFocusOn();
  // A step through the history swaps only the position, and the present has more than that.
  if (["earlier", "at", "later"].includes(source.id) && !one(".past")) refresh();
  showAddress();

  const news = source.id === "game" ? one("#status") : (one(".past") ?? one(".told"));
  one("#announcer").textContent = news?.textContent ?? "";
});

for (const type of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(type, ({ target }) => {
    if (target.id !== "pulse") one("#failed").hidden = false;
  });
}

function moveFocusOn() {
  const next = one("#amount") ?? (one("#menu button") ? one("#menu") : one("#send"));
  next.focus({ preventScroll: true });
  next.select?.();
  const boards = one("#boards");
  if (next.id === "menu" && getComputedStyle(boards).position === "sticky") {
    // The board goes to the top of the screen, and the choices come straight below it.
    scrollBy({ top: next.getBoundingClientRect().top - boards.offsetHeight, behavior: "smooth" });
  } else if (next.id !== "menu" || !one(".spot")) {
    next.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }
}

restoreBoard(true);
showAddress();
// htmx reads its settings at this event too, and was first.
document.addEventListener("DOMContentLoaded", restoreTyping);
