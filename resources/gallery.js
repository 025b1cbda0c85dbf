// Without scripts, each tile is still a link to its photo.
const grid = document.querySelector("main");
const tiles = [...grid.children];
const viewer = document.querySelector("dialog");
const picture = viewer.querySelector("img");
const [caption, save, closer, previous, next] = ["caption", "save", "close", "previous", "next"]
  .map((id) => document.getElementById(id));
const SWIPE = 48; // pixels: less would turn a shaky tap into a swipe
let current = 0;
let touch = null;

function show(index) {
  const tile = tiles[index];
  if (!tile) return;
  current = index;
  picture.src = tile.href;
  picture.alt = tile.firstChild.alt;
  caption.textContent = [`${index + 1} of ${tiles.length}`, tile.dataset.date]
    .filter(Boolean).join(" · ");
  save.href = tile.dataset.original ?? tile.href;
  save.textContent = tile.dataset.original ? "Original file" : "Open photo";
  previous.setAttribute("aria-disabled", index === 0);
  next.setAttribute("aria-disabled", index === tiles.length - 1);
  if (tiles[index + 1]) new Image().src = tiles[index + 1].href;
}

function target(event, index, row) {
  if (event.altKey || event.ctrlKey || event.metaKey) return undefined;
  return {
    ArrowLeft: index - 1, ArrowRight: index + 1, ArrowUp: index - row, ArrowDown: index + row,
    Home: 0, End: tiles.length - 1,
  }[event.key];
}

grid.addEventListener("click", (event) => {
  const index = tiles.indexOf(event.target.closest("a"));
  if (index < 0 || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  show(index);
  viewer.showModal();
  history.pushState("viewer", ""); // so that a phone's Back closes the viewer, not the page
});
grid.addEventListener("keydown", (event) => {
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const tile = tiles[target(event, tiles.indexOf(event.target), columns)];
  if (!tile) return;
  event.preventDefault();
  tile.focus();
});

viewer.addEventListener("keydown", (event) => show(target(event, current, 1)));
viewer.addEventListener("close", () => {
  if (history.state === "viewer") history.back();
  tiles[current].focus();
});
addEventListener("popstate", () => viewer.close());
history.scrollRestoration = "manual";
closer.onclick = () => viewer.close();
previous.onclick = () => show(current - 1);
next.onclick = () => show(current + 1);

// A second finger is a pinch, and a drag while zoomed in is a pan: neither is a swipe.
const zoomed = () => visualViewport.scale > 1.01;
visualViewport.addEventListener("resize", () => viewer.classList.toggle("zoomed", zoomed()));
viewer.addEventListener("pointerdown", (event) => {
  touch = event.isPrimary && !zoomed() ? event : null;
});
viewer.addEventListener("pointerup", (event) => {
  if (!touch) return;
  const [across, down] = [event.clientX - touch.clientX, event.clientY - touch.clientY];
  touch = null;
  if (Math.abs(across) > Math.max(SWIPE, Math.abs(down))) show(current - Math.sign(across));
  else if (down > 2 * SWIPE) viewer.close();
});
