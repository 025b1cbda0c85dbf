// Without scripts, each tile is still a link to its photo.
const grid = document.querySelector("main");
const tiles = [...grid.children];
const viewer = document.querySelector("dialog");
const picture = viewer.querySelector("img");
const film = viewer.querySelector("video");
const [caption, save, closer, previous, next] = ["caption", "save", "close", "previous", "next"]
  .map((id) => document.getElementById(id));
const SWIPE = 48; // pixels: less would turn a shaky tap into a swipe
const DOUBLE_TAP = 400; // milliseconds
const CONTROLS = 80; // pixels at the foot of a video, where a drag seeks
let current = 0;
let openedAt = -Infinity;
let touch = null;

function show(index) {
  const tile = tiles[index];
  if (!tile) return;
  current = index;
  const kind = tile.dataset.length ? "video" : "photo";
  stop();
  [picture.hidden, film.hidden] = [kind === "video", kind === "photo"];
  if (kind === "video") {
    film.poster = tile.dataset.poster ?? tile.firstChild.src;
    film.src = tile.href;
    film.play().catch(() => {}); // after a reload it waits for a tap
  } else {
    picture.src = tile.href;
  }
  picture.alt = film.ariaLabel = tile.firstChild.alt;
  for (const word of viewer.querySelectorAll(".kind")) word.textContent = kind;
  caption.textContent = [`${index + 1} of ${tiles.length}`, tile.dataset.date]
    .filter(Boolean).join(" · ");
  save.href = tile.dataset.original ?? tile.href;
  save.textContent = tile.dataset.original ? "Original file" : `Open ${kind}`;
  previous.setAttribute("aria-disabled", index === 0);
  next.setAttribute("aria-disabled", index === tiles.length - 1);
  if (tiles[index + 1] && !tiles[index + 1].dataset.length) new Image().src = tiles[index + 1].href;
  history.replaceState({ photo: index }, ""); // which outlasts a reload
}

function stop() {
  if (document.activeElement === film) closer.focus();
  film.removeAttribute("src");
  film.load();
}

function resume() {
  show(history.state.photo);
  viewer.showModal();
}

// The nearest tile in the line above (-1) or below (1).
function across(index, way) {
  const middle = (tile) => tile.offsetLeft + tile.offsetWidth / 2;
  const offset = (at) => Math.abs(middle(tiles[at]) - middle(tiles[index]));
  let at = index;
  while (tiles[at]?.offsetTop === tiles[index].offsetTop) at += way;
  while (tiles[at] && tiles[at + way]?.offsetTop === tiles[at].offsetTop && offset(at + way) < offset(at)) at += way;
  return at;
}

function target(event, index, above = index - 1, below = index + 1) {
  if (event.altKey || event.ctrlKey || event.metaKey) return undefined;
  return {
    ArrowLeft: index - 1, ArrowRight: index + 1, ArrowUp: above, ArrowDown: below,
    Home: 0, End: tiles.length - 1,
  }[event.key];
}

grid.addEventListener("click", (event) => {
  const index = tiles.indexOf(event.target.closest("a"));
  if (index < 0 || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.scrollRestoration = "manual"; // closing goes to the photo last seen, not back to here
  history.pushState(null, ""); // so that a phone's Back closes the viewer, not the page
  show(index);
  viewer.showModal();
  openedAt = event.timeStamp;
});
grid.addEventListener("keydown", (event) => {
  const index = tiles.indexOf(event.target);
  const tile = index >= 0 && tiles[target(event, index, across(index, -1), across(index, 1))];
  if (!tile) return;
  event.preventDefault();
  tile.focus();
});

viewer.addEventListener("keydown", (event) => event.target === film || show(target(event, current)));
viewer.addEventListener("close", () => {
  if (!viewer.open) stop();
  if (history.state) history.back();
  tiles[current].focus();
});
addEventListener("popstate", () => {
  if (history.state) return resume();
  viewer.close();
  setTimeout(() => (history.scrollRestoration = "auto"));
});
// The second tap of a double tap lands on whatever the first one brought up.
viewer.addEventListener("click", (event) => {
  if (!event.detail || event.timeStamp - openedAt > DOUBLE_TAP) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
closer.onclick = () => viewer.close();
previous.onclick = () => show(current - 1);
next.onclick = () => show(current + 1);

// A second finger is a pinch, and a drag while zoomed in is a pan: neither is a swipe.
const zoomed = () => visualViewport.scale > 1.01;
visualViewport.addEventListener("resize", () => viewer.classList.toggle("zoomed", zoomed()));
viewer.addEventListener("pointerdown", (event) => {
  const seeking = event.target === film && event.offsetY > film.clientHeight - CONTROLS;
  touch = event.isPrimary && !zoomed() && !seeking ? event : null;
});
// Left to itself, a swipe starts an unseen fling, and the next tap only stops that.
viewer.addEventListener("touchmove", (event) => {
  if (touch && event.cancelable) event.preventDefault();
}, { passive: false });
viewer.addEventListener("pointerup", (event) => {
  if (!touch) return;
  const [across, down] = [event.clientX - touch.clientX, event.clientY - touch.clientY];
  touch = null;
  if (Math.abs(across) > Math.max(SWIPE, Math.abs(down))) show(current - Math.sign(across));
  else if (down > 2 * SWIPE) viewer.close();
});

if (history.state) resume();

// Opened from inside a ZIP, or in a phone's file preview, the page is without its pictures.
const probe = new Image();
probe.onerror = () => (document.getElementById("unpack").hidden = false);
probe.src = tiles[0].firstChild.src;
