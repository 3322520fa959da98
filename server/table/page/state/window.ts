import { batch, type Signal, signal } from "@preact/signals";
import type { WindowState } from "../../messages.ts";

/** What this window shows. */
export const ui: { [Key in keyof WindowState]: Signal<WindowState[Key]> } = {
  view: signal("grid"),
  panel: signal("info"),
  tool: signal("none"),
  zoom: signal("fit"),
  before: signal(false),
  thumbnailSize: signal(190),
  set: signal(null),
  sections: signal(["wb", "light", "color", "effects"]),
};

/** In a narrow window the sidebar is a drawer. */
export const drawerOpen = signal(false);

export function windowState(): WindowState {
  return Object.fromEntries(Object.entries(ui).map(([key, { value }]) => [key, value])) as unknown as WindowState;
}

/** What goes with a change: a tool needs the whole picture and the develop panel, which needs the detail view. */
function implied({ tool = "none", view = "detail", panel, zoom }: Partial<WindowState>): Partial<WindowState> {
  if (tool !== "none") return { view: "detail", panel: "develop", zoom: "fit", before: false };
  if (view !== "detail") {
    const panel = ui.panel.peek() === "develop" ? "info" : ui.panel.peek();
    return { tool: "none", before: false, panel, zoom: view === "grid" ? "fit" : ui.zoom.peek() };
  }
  if (panel === "develop") return { view: "detail" };
  return panel || zoom === "100%" ? { tool: "none" } : {};
}

export function show(change: Partial<WindowState>): void {
  batch(() => {
    for (const [key, value] of Object.entries({ ...implied(change), ...change })) {
      ui[key as keyof WindowState].value = value;
    }
  });
}
