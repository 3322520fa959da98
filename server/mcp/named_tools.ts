import type { Host } from "../../engine/catalog/catalog.ts";
import type { Effect } from "../../engine/runtime/command.ts";

/** A tool that runs one command, under a name and with defaults that suit an agent. */
export interface NamedTool {
  name: string;
  command: string;
  /** Where it is listed; by default on both hosts. It can be called anywhere, and then runs or says why it cannot. */
  where?: Host | "window";
  /** The tool's name for an argument, by the command's. */
  rename?: Record<string, string>;
  defaults?: Record<string, unknown>;
  omit?: string[];
  /** In a library, the photo named by `id` becomes the active one. */
  activates?: true;
  /** Where leaving out arguments makes the tool milder than its command, or changes what it is for. */
  effect?: Effect;
  description?: string;
  /** Follows the description. */
  addition?: string;
}

/** A tool's arguments as its command takes them. */
export function commandArguments({ rename = {}, defaults }: NamedTool, args: object = {}): Record<string, unknown> {
  const original = new Map(Object.entries(rename).map(([key, renamed]) => [renamed, key]));
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(args).map(([key, it]) => [original.get(key) ?? key, it])),
  };
}

/** Tools that repeat another under a second name. With a window's tools, a compact list has no room for them. */
export const SECOND_NAMES: ReadonlySet<string> = new Set([
  "list_commands",
  "run_command",
  "ui_screenshot",
  "ui_inspect",
]);

export function activatesPhoto({ activates }: NamedTool, host: Host): boolean {
  return activates === true && host === "library";
}

const NO_FILE = { omit: ["path", "conflict"], effect: "read" } satisfies Partial<NamedTool>;
const CLOSER_LOOK = ["region", "before", "overlay", "settings"];

export const NAMED_TOOLS: readonly NamedTool[] = [
  { name: "doc_inspect", command: "library.state" },
  { name: "get_status", command: "app.status", where: "lightroom" },
  { name: "query_photos", command: "catalog.query", where: "library" },
  {
    name: "find_photos_in_catalog",
    command: "catalog.query",
    where: "lightroom",
    defaults: { filter: {} },
    description: "Find photos in the whole catalog by their metadata. Answers one page, and a set name that other " +
      'tools take in place of ids. get_set pages on, and lists "selection" or "view".',
  },
  { name: "get_set", command: "set.get" },
  { name: "combine_sets", command: "set.combine" },
  { name: "get_photo_details", command: "photo.inspect" },
  { name: "select_photos", command: "library.select" },
  { name: "show_in_lightroom", command: "photo.show", where: "lightroom" },

  {
    name: "render_preview",
    command: "photo.render",
    ...NO_FILE,
    rename: { size: "max_side" },
    defaults: { format: "jpeg" },
    description: "Look at a photo with its current edits. Changes and saves nothing. Use region to check focus or " +
      "noise up close.",
  },
  { name: "render_photo", command: "photo.render", where: "library", omit: CLOSER_LOOK, activates: true },
  {
    name: "view_photo",
    command: "photo.render",
    where: "lightroom",
    effect: "read",
    omit: [...NO_FILE.omit, ...CLOSER_LOOK],
    defaults: { format: "jpeg" },
    description: "Look at a photo as Lightroom renders it, with its current edits. After an edit that is an export " +
      "of a few seconds; for many photos use contact_sheet.",
  },
  { name: "contact_sheet", command: "photo.contactSheet" },
  { name: "measure_photos", command: "photo.measure" },

  { name: "update_photos", command: "photo.update" },
  { name: "list_collections", command: "collection.list" },
  { name: "manage_collection", command: "collection.manage" },

  { name: "list_controls", command: "develop.controls" },
  { name: "get_develop", command: "develop.get", where: "library", activates: true },
  { name: "set_develop", command: "develop.set", where: "library", activates: true },
  { name: "get_develop_settings", command: "develop.get", where: "lightroom" },
  {
    name: "apply_develop_settings",
    command: "develop.set",
    where: "lightroom",
    addition: "settings also takes upright (auto, level, vertical, full, off), cameraProfile (a name) and denoise " +
      "(0 to 100, raws, slow).",
  },
  { name: "apply_preset", command: "preset.apply" },
  { name: "crop", command: "crop.set", activates: true },
  { name: "undo", command: "edit.undo" },

  { name: "import", command: "library.import" },
  { name: "export", command: "app.export", activates: true },
  { name: "get_job", command: "job.get" },

  { name: "analyze_photos", command: "index.analyze" },
  { name: "search_photos", command: "index.search" },
  { name: "find_similar_photos", command: "index.similar" },
  { name: "list_people", command: "people.list" },
  { name: "find_photos_of_people", command: "people.find" },
  { name: "cull_photos", command: "index.cull" },

  { name: "run_plugin_tests", command: "plugin.test", where: "lightroom" },
  { name: "get_logs", command: "app.logs", where: "lightroom" },
  { name: "eval_lua", command: "plugin.eval", where: "lightroom" },
  { name: "reload_plugin_modules", command: "plugin.reload", where: "lightroom" },

  { name: "screenshot", command: "ui.screenshot", where: "window" },
  { name: "ui_screenshot", command: "ui.screenshot", where: "window", ...NO_FILE },
  { name: "inspect_ui", command: "ui.inspect", where: "window" },
  { name: "ui_inspect", command: "ui.inspect", where: "window" },
  { name: "set_ui", command: "ui.set", where: "window" },
  { name: "list_widgets", command: "ui.widgets", where: "window" },
  { name: "click", command: "ui.click", where: "window" },
  { name: "press_key", command: "ui.key", where: "window" },
  { name: "type_text", command: "ui.type", where: "window" },
  { name: "pointer_gesture", command: "ui.pointer", where: "window" },
];
