// The style and the script inside a gallery's page.

export const GALLERY_STYLE = `
:root { color-scheme: dark; font: 15px system-ui, sans-serif; background: #161616; color: #e8e8e8; }
body { margin: 0; }
header { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 8px 24px; align-items: center;
  padding: 14px 20px; background: #161616; border-bottom: 1px solid #303030; }
h1 { flex: 1 1 14em; margin: 0; font-size: 21px; font-weight: 500; overflow-wrap: anywhere; }
button { font: inherit; color: inherit; padding: 8px 14px; background: #303030; border: 0; border-radius: 6px; }
button, label { cursor: pointer; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(280px, 100%), 1fr)); gap: 20px; padding: 20px; }
figure { margin: 0; }
figure img, video { display: block; width: 100%; height: auto; aspect-ratio: 5 / 4; object-fit: contain; background: #1f1f1f; }
figure label { display: flex; gap: 8px; align-items: center; padding: 6px 0; color: #b4b4b4; overflow-wrap: anywhere; }
figure input { appearance: none; margin: 0; cursor: pointer; }
figure input::before { content: "\\2661"; font-size: 24px; color: #b4b4b4; }
figure input:checked::before { content: "\\2665"; color: #ff6b81; }
body:has(#only:checked) figure:not(:has(:checked)) { display: none; }
footer { padding: 0 20px 24px; color: #8c8c8c; }
dialog { border: 0; background: #1f1f1f; color: inherit; border-radius: 8px; }
dialog::backdrop { background: #000c; }
textarea { display: block; width: min(70vw, 420px); margin-bottom: 12px; }
#large { width: 100vw; height: 100dvh; max-width: none; max-height: none; padding: 0; border-radius: 0; background: #000; }
#large img { display: block; width: 100%; height: calc(100% - 60px); object-fit: scale-down; }
nav { display: flex; gap: 10px; justify-content: center; align-items: center; height: 60px; }
`;

export const GALLERY_SCRIPT = `
const find = (selector) => document.querySelector(selector);
const boxes = [...document.querySelectorAll("figure input")];
const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
let shown;

// Not localStorage: now and then, Chromium silently drops all that a page opened from disk writes there.
// Where a browser stores nothing, the marks last until the page closes.
const database = new Promise((resolve) => {
  const opening = indexedDB.open("favourites " + location.pathname);
  opening.onupgradeneeded = () => opening.result.createObjectStore("marks");
  opening.onsuccess = () => resolve(opening.result);
});

// Each photo has its own record, so that two tabs do not overwrite each other's marks.
async function save({ value, checked }) {
  const marks = (await database).transaction("marks", "readwrite").objectStore("marks");
  if (checked) marks.put(true, value);
  else marks.delete(value);
  marks.transaction.commit();
}

async function restore() {
  (await database).transaction("marks").objectStore("marks").getAllKeys().onsuccess = ({ target }) => {
    const saved = new Set(target.result);
    for (const box of boxes) box.checked ||= saved.has(box.value);
    update();
  };
}

function update() {
  find("#count").textContent = chosen().length;
  find("#mark").textContent = shown?.querySelector("input").checked ? "\\u2665 Favourite" : "\\u2661 Mark as a favourite";
}

function show(figure) {
  shown = figure;
  find("#large img").src = figure.querySelector("img").src;
  find("#large img").alt = figure.querySelector("img").alt;
  update();
}

function step(by) {
  const figures = [...document.querySelectorAll("figure:has(img)")].filter((it) => it === shown || it.offsetParent);
  show(figures.at((figures.indexOf(shown) + by) % figures.length));
}

restore();
update();

find("main").onchange = ({ target }) => {
  save(target);
  update();
};
find("main").onclick = (event) => {
  if (!event.target.closest("a")) return;
  event.preventDefault();
  show(event.target.closest("figure"));
  find("#large").showModal();
  find("#mark").focus();
};
find("#previous").onclick = () => step(-1);
find("#next").onclick = () => step(1);
find("#mark").onclick = () => shown.querySelector("input").click();
find("#close").onclick = () => find("#large").close();
find("#large").onkeydown = ({ key }) => void (key === "ArrowLeft" ? step(-1) : key === "ArrowRight" && step(1));
find("#copy").onclick = async () => {
  const list = find("textarea");
  list.value = chosen().join("\\n");
  find("#said").textContent = list.value ? "Copy this list, and send it to your photographer." : "Mark some favourites first.";
  find("#list").showModal();
  list.select();
  if (!list.value) return;
  // Where the browser refuses, the list is on show and selected.
  await navigator.clipboard?.writeText(list.value).then(
    () => find("#said").textContent = "The list is copied. Paste it into a message to your photographer.",
    () => {},
  );
};
`;
