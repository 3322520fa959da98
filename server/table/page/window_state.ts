import { batch, type Signal, signal } from "@preact/signals";
import type { WindowState } from "../messages.ts";

/** What this window shows. The library's own state is in `library.ts`. */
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

/** The last thing that went wrong or is worth saying. */
export const message = signal<{ text: string; error?: true } | undefined>(undefined);

/** How many fields hold text that is not saved yet. */
export const drafts = signal(0);

export function complain(error: unknown): void {
  message.value = { text: (error as Error).message, error: true };
}

export function windowState(): WindowState {
  return Object.fromEntries(Object.entries(ui).map(([key, { value }]) => [key, value])) as unknown as WindowState;
}

/** Changes the state, along with whatever the change implies: a tool needs the whole picture and the develop panel. */
export function show(change: Partial<WindowState>): void {
  const implied: Partial<WindowState> = change.tool && change.tool !== "none"
    ? { view: "detail", panel: "develop", zoom: "fit", before: false }
    : change.view && change.view !== "detail"
    ? { tool: "none", zoom: "fit", before: false, ...(ui.panel.value === "develop" && { panel: "info" }) }
    : change.panel === "develop"
    ? { view: "detail" }
    : change.panel || change.zoom === "100%"
    ? { tool: "none" }
    : {};
  batch(() => {
    for (const [key, value] of Object.entries({ ...implied, ...change })) ui[key as keyof WindowState].value = value;
  });
}
