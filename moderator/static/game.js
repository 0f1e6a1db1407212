// What htmx leaves to do on a game's page: the board's tabs, zoom and spots, and staying current.

const ZOOMS = [1, 1.5, 2.2, 3.2];
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

// A swap replaces the boards, so how they are being looked at is kept here.
let chosenBoard = null;
const views = {};

function showBoard(name) {
  for (const board of all(".board")) board.classList.toggle("shown", board.dataset.board === name);
  for (const tab of all(".tabs [data-board]")) tab.ariaCurrent = tab.dataset.board === name || null;
  applyView();
}

function viewOf(board) {
  return (views[board.dataset.board] ??= { zoom: 0, x: 0.5, y: 0.3 });
}

function applyView() {
  const board = one(".board.shown");
  if (!board) return;
  const { zoom, x, y } = viewOf(board);
  const { width, height } = board.firstChild.viewBox.baseVal;
  board.style.setProperty("--zoom", ZOOMS[zoom]);
  board.style.setProperty("--ratio", width / height);
  board.classList.toggle("zoomed", zoom > 0);
  board.scrollLeft = x * board.scrollWidth - board.clientWidth / 2;
  board.scrollTop = y * board.scrollHeight - board.clientHeight / 2;
}

function zoom(steps) {
  const view = viewOf(one(".board.shown"));
  view.zoom = Math.min(Math.max(view.zoom + steps, 0), ZOOMS.length - 1);
  applyView();
}

document.addEventListener("scroll", ({ target: board }) => {
  if (!board.matches?.(".board.shown")) return;
  Object.assign(viewOf(board), {
    x: (board.scrollLeft + board.clientWidth / 2) / board.scrollWidth,
    y: (board.scrollTop + board.clientHeight / 2) / board.scrollHeight,
  });
}, true);

document.addEventListener("click", (event) => {
  const tab = event.target.closest(".tabs [data-board]");
  const zoomer = event.target.closest("[data-zoom]");
  const spot = event.target.closest(".spot");
  if (tab) {
    event.preventDefault();
    showBoard((chosenBoard = tab.dataset.board));
  }
  if (zoomer) zoom(Number(zoomer.dataset.zoom));
  if (spot) one(`#menu [data-click="${spot.dataset.click}"]`).click();
});

// A spot and its button are one choice, so they light up together.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const number = target.closest?.("[data-click]")?.dataset.click;
    for (const each of all("[data-click]")) each.classList.toggle("lit", each.dataset.click === number);
  });
}

// Nothing that has been typed may be lost, or sent for a position that its writer has not seen.
document.addEventListener("moved", () => {
  if (one("#orders")?.value.trim()) one("#moved").hidden = false;
  else htmx.trigger("#refresh", "refresh");
});

applyView();

let typed = {};

document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id === "pulse" && (document.hidden || one(".past"))) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const sent = detail.requestConfig.elt;
  const kept = all(".typed").filter((box) => box.value && !sent.contains(box));
  typed = Object.fromEntries(kept.map((box) => [box.id, box.value]));
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const source = detail.requestConfig.elt;
  if (source.id === "pulse" || detail.xhr.status !== 200) return;
  for (const [id, value] of Object.entries(typed)) if (one(`#${id}`)) one(`#${id}`).value = value;

  const wasClick = source.matches("button[formaction]");
  if (wasClick && one(".spot")) chosenBoard = null;
  if (chosenBoard && one(`#board-${chosenBoard}`)) showBoard(chosenBoard);
  else applyView();

  if (wasClick) {
    const next = one("#amount") ?? (one("#menu button") ? one("#menu") : one("#send"));
    next.focus({ preventScroll: true });
    if (!one(".spot")) next.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }
  const news = source.id === "refresh" ? one("#status") : (one(".past") ?? one(".told"));
  one("#announcer").textContent = news?.textContent ?? "";
});
