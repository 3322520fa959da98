import type { PictureTool, WindowState } from "../messages.ts";
import { gridColumns } from "./grid.tsx";
import { clamp } from "./hooks.ts";
import { act, active, activeIndex, rowOf, select, selection, shown } from "./library.ts";
import { LABELS, mark } from "./marks.tsx";
import { isTextField } from "./widgets.tsx";
import { show, ui } from "./window_state.ts";

/** The detail view needs a photo, so the first one stands in for none. */
export function showPhoto(change: Partial<WindowState>): void {
  if (active.value === undefined && shown.value.length > 0) select([shown.value[0]]);
  show(change);
}

function move(by: number, extend: boolean): void {
  if (ui.view.value === "compare" && selection.value.size > 1) {
    const ids = [...selection.value];
    return select(ids, ids[clamp(ids.indexOf(active.value!) + by, 0, ids.length - 1)]);
  }
  const id = shown.value[clamp(activeIndex.value < 0 ? 0 : activeIndex.value + by, 0, shown.value.length - 1)];
  if (id !== undefined) select(extend ? [...new Set([...selection.value, id])] : [id], id);
}

const rowLength = (): number => ui.view.value === "grid" ? gridColumns.value : 1;
const toggle = (tool: PictureTool) => (): void => showPhoto({ tool: ui.tool.value === tool ? "none" : tool });
const label = (name: string) => (): void => mark({ label: rowOf(active.value)?.label === name ? "none" : name });

/** Lightroom's keys. "cmd" is Ctrl too. */
const KEYS: Record<string, (event: KeyboardEvent) => unknown> = {
  "g": () => show({ view: "grid" }),
  "e": () => showPhoto({ view: "detail", panel: "info" }),
  "d": () => showPhoto({ panel: "develop" }),
  "c": () => showPhoto({ view: "compare" }),
  "r": toggle("crop"),
  "m": toggle("linear"),
  "shift+m": toggle("radial"),
  "k": toggle("brush"),
  "z": () => showPhoto({ view: "detail", tool: "none", zoom: ui.zoom.value === "fit" ? "100%" : "fit" }),
  "\\": () => showPhoto({ view: "detail", before: !ui.before.value }),
  "/": () => {
    show({ view: "grid" });
    queueMicrotask(() => document.querySelector<HTMLElement>(".search")?.focus());
  },
  "escape": () => show(ui.tool.value === "none" ? { view: "grid" } : { tool: "none" }),
  "enter": () => showPhoto({ view: "detail", tool: "none" }),
  "p": () => mark({ flag: "pick" }),
  "x": () => mark({ flag: "reject" }),
  "u": () => mark({ flag: "none" }),
  ...Object.fromEntries([0, 1, 2, 3, 4, 5].map((rating) => [rating, () => mark({ rating })])),
  ...Object.fromEntries(LABELS.slice(0, 4).map((name, index) => [6 + index, label(name)])),
  "arrowleft": ({ shiftKey }) => move(-1, shiftKey),
  "arrowright": ({ shiftKey }) => move(1, shiftKey),
  "arrowup": ({ shiftKey }) => move(-rowLength(), shiftKey),
  "arrowdown": ({ shiftKey }) => move(rowLength(), shiftKey),
  "home": () => move(-Infinity, false),
  "end": () => move(Infinity, false),
  "cmd+a": () => select(shown.value, activeIndex.value < 0 ? undefined : active.value),
  "cmd+d": () => select([]),
  "cmd+z": () => act("edit.undo"),
  "cmd+shift+z": () => act("edit.redo"),
  "cmd+y": () => act("edit.redo"),
  "cmd+shift+e": () => show({ panel: "export" }),
};

export function onKey(event: KeyboardEvent): void {
  const { target, key, altKey, shiftKey, metaKey, ctrlKey } = event;
  if (event.defaultPrevented || isTextField(target)) return;
  if (key === "Enter" && target instanceof HTMLButtonElement) return;
  // Some keyboards need Shift for a digit, and Alt or AltGr for a backslash.
  if (altKey && key !== "\\") return;
  const cmd = (metaKey || ctrlKey) && !altKey ? "cmd+" : "";
  const action = KEYS[`${cmd}${shiftKey ? "shift+" : ""}${key.toLowerCase()}`] ?? KEYS[`${cmd}${key.toLowerCase()}`];
  if (!action) return;
  event.preventDefault();
  action(event);
}
