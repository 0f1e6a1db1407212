// Grow the frame to fit the mail, so that the page has one scroll bar and not two.
const frame = document.querySelector("iframe");

function fit() {
  const body = frame.contentDocument.body;
  if (body) frame.style.height = `${body.scrollHeight + 2}px`;
}

frame.addEventListener("load", fit);
window.addEventListener("load", fit);
window.addEventListener("resize", fit);
