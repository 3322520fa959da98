import { clamp } from "../../../engine/image/clamp.ts";
import type { PictureTool } from "../messages.ts";
import { showsMask } from "./develop/masks.ts";
import { gridColumns } from "./grid/grid.tsx";
import { save } from "./link/outbox.ts";
import { shown } from "./state/listing.ts";
import { rowOf } from "./state/rows.ts";
import { active, activeIndex, neighbour, select, selection, selectRun, showPhoto } from "./state/selection.ts";
import { copyEdit, mark, pasteEdit } from "./state/targets.ts";
import { show, ui } from "./state/window.ts";
import { isTextField } from "./widgets/drafts.ts";
import { marksForKey } from "./widgets/marks.tsx";

function move(by: number, extend: boolean): void {
  if (ui.view.value === "compare" && selection.value.size > 1 && !extend) {
    const ids = [...selection.value];
    return select(ids, ids[clamp(ids.indexOf(active.value!) + by, 0, ids.length - 1)]);
  }
  const id = neighbour(by);
  if (id !== undefined) extend ? selectRun(id) : select([id]);
}

const rowLength = (): number => ui.view.value === "grid" ? gridColumns.value : 1;
const toggle = (tool: PictureTool) => (): void => showPhoto({ tool: ui.tool.value === tool ? "none" : tool });

function toggleZoom(): void {
  const view = ui.view.value === "compare" ? "compare" : "detail";
  showPhoto({ view, tool: "none", zoom: ui.zoom.value === "fit" ? "100%" : "fit" });
}

function search(): void {
  show({ view: "grid" });
  queueMicrotask(() => document.querySelector<HTMLInputElement>('[data-widget="filter.text"]')?.select());
}

/** Lightroom's keys, besides those that mark. "cmd" is Ctrl too. */
const KEYS: Record<string, (event: KeyboardEvent) => unknown> = {
  "g": () => show({ view: "grid" }),
  "e": () => showPhoto({ view: "detail", panel: "info" }),
  "d": () => showPhoto({ panel: "develop" }),
  "c": () => showPhoto({ view: "compare" }),
  "r": toggle("crop"),
  "m": toggle("linear"),
  "shift+m": toggle("radial"),
  "k": toggle("brush"),
  "shift+w": toggle("object"),
  "o": () => showsMask.value = !showsMask.value,
  "z": toggleZoom,
  "\\": () => showPhoto({ view: "detail", before: !ui.before.value }),
  "/": search,
  "escape": () => show(ui.tool.value === "none" ? { view: "grid" } : { tool: "none" }),
  "enter": () => showPhoto({ view: "detail", tool: "none" }),
  "arrowleft": ({ shiftKey }) => move(-1, shiftKey),
  "arrowright": ({ shiftKey }) => move(1, shiftKey),
  "arrowup": ({ shiftKey }) => move(-rowLength(), shiftKey),
  "arrowdown": ({ shiftKey }) => move(rowLength(), shiftKey),
  "home": ({ shiftKey }) => move(-Infinity, shiftKey),
  "end": ({ shiftKey }) => move(Infinity, shiftKey),
  "cmd+a": () => select(shown.value, activeIndex.value < 0 ? undefined : active.value),
  "cmd+d": () => select([]),
  "cmd+c": copyEdit,
  "cmd+v": pasteEdit,
  "cmd+z": () => save("edit.undo", {}),
  "cmd+shift+z": () => save("edit.redo", {}),
  "cmd+y": () => save("edit.redo", {}),
  "cmd+shift+e": () => show({ panel: "export" }),
};

export function onKey(event: KeyboardEvent): void {
  const { target, key, altKey, shiftKey, metaKey, ctrlKey } = event;
  if (event.defaultPrevented || event.isComposing || isTextField(target)) return;
  if (key === "Enter" && target instanceof HTMLButtonElement) return;
  // Some keyboards need Shift for a digit, and Alt or AltGr for a backslash.
  if (altKey && key !== "\\") return;
  const cmd = (metaKey || ctrlKey) && !altKey ? "cmd+" : "";
  // Text that has been selected in a message is the browser's to copy.
  if (cmd && key === "c" && String(getSelection())) return;
  const marks = cmd ? undefined : marksForKey(key, rowOf(active.value));
  const action = KEYS[`${cmd}${shiftKey ? "shift+" : ""}${key.toLowerCase()}`] ?? KEYS[`${cmd}${key.toLowerCase()}`];
  if (!marks && !action) return;
  event.preventDefault();
  if (marks) mark(marks);
  else action(event);
}
