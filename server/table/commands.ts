import { Buffer } from "node:buffer";
import { z } from "zod";
import { requirePart } from "../../engine/catalog/catalog.ts";
import { CONFLICTS } from "../../engine/files/conflict.ts";
import { parseArguments } from "../../engine/runtime/arguments.ts";
import { type Command, command, ImageResult } from "../../engine/runtime/command.ts";
import { photoId } from "../../engine/runtime/params.ts";
import { requireKnown } from "../../engine/runtime/targets.ts";
import type { ViewName } from "./messages.ts";
import type { Windows } from "./windows.ts";

const NOT_SERVED = "There is no window. Start one with `lighthand serve --library DIR --open`, and connect to it " +
  "with `lighthand mcp --connect`.";
const NOT_OPEN = "The light table is not open in a browser. Open the table link that `lighthand serve` printed, or " +
  "start it with --open.";

const viewName = z.enum(["grid", "detail", "compare"]);
const windowState = z.strictObject({
  view: viewName,
  panel: z.enum(["info", "develop", "export"]),
  tool: z.enum(["none", "crop", "linear", "radial", "brush", "object"]),
  zoom: z.enum(["fit", "100%"]),
  before: z.boolean(),
  thumbnailSize: z.int().min(100).max(400),
  set: z.string().nullable().describe("A result set to show; null for the library's view"),
  sections: z.array(z.string()).describe("The unfolded develop sections"),
}).partial();
/** Checked by the handler, so that the tool list need not spell the parts out twice. */
const nestedState = windowState.extend({ mode: viewName.optional() });

/** The commands that see and drive the light table. Without `windows` they only say how to get one. */
export function windowCommands(windows?: Windows): Command[] {
  const unavailable = (): string | undefined => !windows ? NOT_SERVED : windows.anyOpen ? undefined : NOT_OPEN;
  const ask: Windows["ask"] = (...request) => windows!.ask(...request);
  const looks = { effect: "read", unavailable } as const;
  const moves = { effect: "view", unavailable } as const;
  // A click or a key can do whatever the page can, which includes exporting.
  const acts = { effect: "file", unavailable } as const;

  const view = (name: ViewName, shortcut: string, description: string): Command =>
    command({
      id: `view.${name}`,
      title: `Show the ${name} view`,
      description,
      ...moves,
      menu: "View",
      shortcut,
      params: { ids: z.array(photoId).min(1).max(1000).optional().describe("Selected first"), id: photoId.optional() },
      async run({ id, ids = id === undefined ? undefined : [id] }, { catalog }) {
        if (id !== undefined && !ids!.includes(id)) throw new Error(`id is ${id}, which is not among the ids.`);
        if (ids) await requirePart(catalog, "filmstrip").select(await requireKnown(catalog, ids), id ?? ids[0]);
        return ask("set", { state: { view: name } });
      },
    });

  return [
    view("grid", "G", "Show the thumbnails in the window."),
    view("detail", "E", "Show the active photo large in the window."),
    view("compare", "C", "Show up to four selected photos side by side in the window."),
    command({
      id: "ui.inspect",
      title: "Inspect the window",
      description: "What the window shows: its state, size, selection, visible photos, focus and any message.",
      ...looks,
      params: {},
      run: () => ask("inspect", {}),
    }),
    command({
      id: "ui.set",
      title: "Set the window's state",
      description: "Change what the window shows. Give only the parts to change, by themselves or inside state.",
      ...moves,
      params: {
        ...windowState.shape,
        state: z.record(z.string(), z.unknown()).optional(),
      },
      run({ state, ...outside }) {
        const { mode, ...inside } = parseArguments("state", nestedState, state);
        const parts = [inside, outside, mode ? { view: mode } : {}];
        const names = parts.flatMap(Object.keys);
        const twice = names.find((name, index) => names.indexOf(name) < index);
        if (twice) throw new Error(`${twice} is given twice. Give it once.`);
        return ask("set", { state: Object.assign({}, ...parts) });
      },
    }),
    command({
      id: "ui.screenshot",
      title: "Take a screenshot",
      description: "The window as the person sees it, once its pictures have loaded.",
      ...acts,
      params: {
        maxSize: z.int().min(64).max(4096).default(1600),
        format: z.enum(["png", "jpeg"]).optional().describe("Default: PNG, or JPEG if that would pass 1 MB"),
        path: z.string().min(1).optional().describe("Also save it here"),
        conflict: z.enum(CONFLICTS).default("unique"),
      },
      async run({ maxSize, format, path, conflict }, { catalog }) {
        const { pictureFormatFor, savePicture } = await import("../../engine/commands/handlers/render.ts");
        const answer = await ask("screenshot", { maxSize, format: path ? pictureFormatFor(path, format) : format });
        const { data, mimeType, ...size } = answer as { data: string; mimeType: string };
        const bytes = Buffer.from(data, "base64");
        const saved = path && await savePicture(catalog, path, bytes, conflict);
        const warnings = path && !saved ? [`${path} exists, so nothing was saved.`] : undefined;
        return new ImageResult(bytes, mimeType, { ...size, path: saved, warnings });
      },
    }),
    command({
      id: "ui.widgets",
      title: "List widgets",
      description: "The window's buttons, sliders, fields and thumbnails, each with the id that click takes.",
      ...looks,
      params: { filter: z.string().optional().describe("Text in the id or name") },
      run: (args) => ask("widgets", args),
    }),
    command({
      id: "ui.click",
      title: "Click",
      description: "Click a widget from list_widgets, or a point in the window's own pixels. count 2 double-clicks.",
      ...acts,
      params: {
        widget: z.string().optional(),
        x: z.number().min(0).optional(),
        y: z.number().min(0).optional(),
        count: z.int().min(1).max(3).default(1),
      },
      run(args, { client }) {
        const coordinates = [args.x, args.y].filter((value) => value !== undefined).length;
        if (coordinates !== (args.widget === undefined ? 2 : 0)) {
          throw new Error("Give either widget, or both x and y.");
        }
        return ask("click", args, client);
      },
    }),
    command({
      id: "ui.key",
      title: "Press a key",
      description: 'Press a key in the window: "g", "5", "ArrowRight", "Enter", "Escape". Lightroom\'s shortcuts work.',
      ...acts,
      params: {
        key: z.string().min(1).max(20),
        cmd: z.boolean().optional(),
        shift: z.boolean().optional(),
        alt: z.boolean().optional(),
      },
      run: (args, { client }) => ask("key", args, client),
    }),
    command({
      id: "ui.type",
      title: "Type text",
      description: "Type into the field that has the focus; click it first. Enter then saves it.",
      ...acts,
      params: { text: z.string().max(20_000) },
      run: (args, { client }) => ask("type", args, client),
    }),
    command({
      id: "ui.pointer",
      title: "Drag on the picture",
      description: "Press, drag and release on the picture in the detail view, to move a crop handle or draw a mask.",
      ...acts,
      params: {
        events: z.array(z.strictObject({
          kind: z.enum(["down", "drag", "up"]),
          x: z.number().min(0).max(1),
          y: z.number().min(0).max(1),
        })).min(1).max(500),
      },
      run: (args, { client }) => ask("pointer", args, client),
    }),
  ];
}
