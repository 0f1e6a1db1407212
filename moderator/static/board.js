// The board of a game's page: its tabs, its zoom and its spots.

const ZOOMS = [1, 1.5, 2.2, 3.2];
export const one = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];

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
  if (spot && event.detail < 2) one(`#menu [data-click="${spot.dataset.click}"]`)?.click();
});

// A spot and its button are one choice, so they light up together.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const number = target.closest?.("[data-click]")?.dataset.click;
    for (const each of all("[data-click]")) each.classList.toggle("lit", each.dataset.click === number);
  });
}

// The frame may show only a part of the board, and the spots must not be outside it.
function revealSpots() {
  const board = one(".board.shown");
  const spots = all(`.board.shown ${one(".spot") ? ".spot" : ".chosen"}`).map((spot) => spot.getBoundingClientRect());
  if (!spots.length) return;
  const frame = board.getBoundingClientRect();
  for (const [start, end, scroll] of [["left", "right", "scrollLeft"], ["top", "bottom", "scrollTop"]]) {
    const from = Math.min(...spots.map((spot) => spot[start]));
    const to = Math.max(...spots.map((spot) => spot[end]));
    const seen = spots.filter((spot) => spot[start] >= frame[start] && spot[end] <= frame[end]);
    const wouldFit = to - from <= frame[end] - frame[start];
    if (seen.length < (wouldFit ? spots.length : 1)) board[scroll] += (from + to - frame[start] - frame[end]) / 2;
  }
}

// New spots turn to their board. Otherwise the chosen one stays.
export function restoreBoard(hasNewSpots) {
  if (hasNewSpots && one(".spot")) chosenBoard = null;
  if (chosenBoard && one(`#board-${chosenBoard}`)) showBoard(chosenBoard);
  else applyView();
  if (hasNewSpots) revealSpots();
}
