// What `photo.render` does.
import { extname } from "node:path";
import { type Catalog, whyLacking } from "../../catalog/catalog.ts";
import { masksOf } from "../../develop/masks.ts";
import { parseSettings } from "../../develop/parse_settings.ts";
import { applyPatch, type Rect } from "../../develop/settings.ts";
import { fitToPhoto } from "../../develop/white_balance.ts";
import type { Conflict } from "../../files/conflict.ts";
import { ImageResult } from "../../runtime/command.ts";
import type { Context } from "../../runtime/context.ts";
import { indexOf } from "../local_edits.ts";
import { readyToRender } from "./content_masks.ts";
import { pictureOf, uneditedPicture } from "./pictures.ts";

interface RenderArguments {
  photo: number;
  size: number;
  format?: "png" | "jpeg";
  region?: number[];
  before?: boolean;
  overlay?: number;
  settings?: Record<string, unknown>;
  path?: string;
  conflict?: Conflict;
}

const FORMATS_BY_EXTENSION: Record<string, "png" | "jpeg"> = { ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg" };

/** The format that a path's extension asks for. Refuses a path whose name would belie its content. */
export function pictureFormatFor(path: string, format?: "png" | "jpeg"): "png" | "jpeg" {
  const named = FORMATS_BY_EXTENSION[extname(path).toLowerCase()];
  if (named && (format ?? named) === named) return named;
  const endings = format ? `${format === "png" ? ".png" : ".jpg"}, since format is ${format}` : ".png or .jpg";
  throw new Error(`path must end in ${endings}.`);
}

/** Most looks are not saved, so what guards the user's files is loaded only here. */
export async function savePicture(
  catalog: Catalog,
  path: string,
  bytes: Uint8Array,
  conflict?: Conflict,
): Promise<string | undefined> {
  return (await import("../../files/output_file.ts")).writeOutputFile(catalog, path, bytes, conflict);
}

export async function renderPhoto(
  { photo, size, region, before, overlay, settings, path, conflict, ...asked }: RenderArguments,
  context: Context<"renderer">,
): Promise<ImageResult> {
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
  const saved = path && await savePicture(catalog, path, bytes, conflict);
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
}
