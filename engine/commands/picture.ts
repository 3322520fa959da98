import { extname } from "node:path";
import { z } from "zod";
import { whyLacking } from "../catalog/catalog.ts";
import type { DevelopEngine, Renderer, ShownPicture } from "../catalog/parts.ts";
import type { Skipped } from "../catalog/plan.ts";
import { masksOf } from "../develop/mattes.ts";
import { parseSettings } from "../develop/parse_settings.ts";
import type { Picture } from "../develop/picture.ts";
import { applyPatch, type Rect } from "../develop/settings.ts";
import { fitToPhoto } from "../develop/white_balance.ts";
import { CONFLICTS, writeOutputFile } from "../files/output_file.ts";
import { command, ImageResult } from "../runtime/command.ts";
import type { Context } from "../runtime/context.ts";
import { readyToRender } from "./content_masks.ts";
import { indexOf, itemId } from "./local_edits.ts";

const FORMATS_BY_EXTENSION: Record<string, "png" | "jpeg"> = { ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg" };

export const region = z.array(z.number().min(0).max(1)).length(4)
  .refine(([x0, y0, x1, y1]) => x1 > x0 && y1 > y0, "[x0, y0, x1, y1] with x0 < x1 and y0 < y1");

function requireShown(photo: number, picture: ShownPicture | Skipped): ShownPicture {
  if ("reason" in picture) throw new Error(`Photo ${photo} cannot be shown: ${picture.reason}`);
  return picture;
}

/** One photo's picture. Throws if the host cannot show it. */
export async function pictureOf(
  { catalog, task }: Context<"renderer">,
  photo: number,
  size: number,
): Promise<ShownPicture> {
  return requireShown(photo, (await catalog.renderer.pictures([photo], size, task))[0]);
}

async function uneditedPicture({ unedited }: Renderer, photo: number): Promise<ShownPicture> {
  if (!unedited) throw new Error("before is not available here: this host cannot show a photo unedited.");
  return requireShown(photo, await unedited(photo));
}

/** One photo's original with its settings. Throws if the file is not there. */
export async function originalOf(engine: DevelopEngine, photo: number): Promise<Picture> {
  return requireShown(photo, (await engine.originals([photo]))[0]);
}

/** The format that a path's extension asks for. Refuses a path whose name would belie its content. */
export function pictureFormatFor(path: string, format?: "png" | "jpeg"): "png" | "jpeg" {
  const named = FORMATS_BY_EXTENSION[extname(path).toLowerCase()];
  if (named && (format ?? named) === named) return named;
  const endings = format ? `${format === "png" ? ".png" : ".jpg"}, since format is ${format}` : ".png or .jpg";
  throw new Error(`path must end in ${endings}.`);
}

const render = command({
  id: "photo.render",
  title: "Render a photo",
  description: "Look at a photo with its current edits. It is never enlarged. To deliver files, use export.",
  effect: "file",
  online: true,
  needs: ["renderer"],
  targets: "photo",
  params: {
    size: z.int().min(16).max(8192).default(1024).describe("Long edge in pixels"),
    format: z.enum(["png", "jpeg"]).optional(),
    region: region.optional().describe("Zoom into [x0,y0,x1,y1], 0 to 1 in the picture as shown"),
    before: z.boolean().optional().describe("Put the unedited photo beside it"),
    overlay: itemId.optional().describe("Show this mask in red (library only)"),
    settings: z.record(z.string(), z.unknown()).optional().describe("Try these without saving them (library only)"),
    path: z.string().min(1).optional().describe("Also save the picture here"),
    conflict: z.enum(CONFLICTS).optional(),
  },
  async run({ photo, size, region, before, overlay, settings, path, conflict, ...asked }, context) {
    const { catalog, darkroom } = context;
    const lacking = (settings || overlay) && whyLacking(catalog, ["developEngine"]);
    if (lacking) throw new Error(`${settings ? "settings" : "overlay"} is not available here. ${lacking}`);
    const unedited = before && !catalog.developEngine ? await uneditedPicture(catalog.renderer, photo) : undefined;
    const format = path ? pictureFormatFor(path, asked.format) : asked.format;
    const share = region ? Math.min(region[2] - region[0], region[3] - region[1]) : 1;
    const picture = await pictureOf(context, photo, Math.min(Math.ceil(size / share), 16384));
    const trial = settings && fitToPhoto(parseSettings(settings), (await catalog.developStates([photo]))[0]);
    const tried = { ...picture, settings: applyPatch(picture.settings, trial?.patch ?? {}) };
    if (overlay) indexOf(masksOf(tried.settings), overlay, "mask");
    const { picture: ready, warning } = await readyToRender(context, photo, tried);
    const options = { size, format, before: unedited ?? before, overlay, region: region as Rect | undefined };
    const { bytes, mimeType, width, height, warnings: leftOut = [] } = await darkroom.render(ready, options);
    const saved = path && await writeOutputFile(catalog, path, bytes, conflict);
    const warnings = [
      ...leftOut,
      trial?.skipped,
      warning,
      picture.note,
      unedited?.note,
      path && !saved && `${path} exists, so nothing was saved.`,
    ].filter(Boolean);
    return new ImageResult(bytes, mimeType, {
      id: photo,
      width,
      height,
      ...(saved && { path: saved }),
      ...(warnings.length > 0 && { warnings }),
    });
  },
});

export const commands = [render];
