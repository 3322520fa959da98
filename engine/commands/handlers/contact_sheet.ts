// What `photo.contactSheet` does.
import type { PhotoSummary } from "../../catalog/photo.ts";
import type { Rect } from "../../develop/setting_values.ts";
import type { Words } from "../../image/sheets.ts";
import { ImageResult } from "../../runtime/command.ts";
import type { Context } from "../../runtime/context.ts";
import { shortLists } from "../../runtime/short_lists.ts";
import { headOf } from "../../vision/interest.ts";
import { CLOSE_SIZE, PREVIEW_SIZE } from "../../vision/preview_sizes.ts";
import { visionAt } from "../../vision/vision.ts";

/** Models scale larger pictures down, so more would only cost time. */
const SHEET_WIDTH = 1540;
const THUMBNAIL_SIZE = 512;

/** The box around a preview's main heads, if it has any. */
async function headsIn(preview: string, home: string): Promise<Rect | undefined> {
  const heads = (await visionAt(home).run("findInterestIn", preview, PREVIEW_SIZE)).faces.map(headOf);
  if (heads.length === 0) return undefined;
  return [0, 1, 2, 3].map((edge) => (edge < 2 ? Math.min : Math.max)(...heads.map((box) => box[edge]))) as Rect;
}

function captionOf({ id, rating, flag }: PhotoSummary): Words[] {
  return [
    { text: String(id) },
    ...(rating > 0 ? [{ text: ` ${"★".repeat(rating)}`, color: [255, 205, 70] }] : []),
    ...(flag === "pick" ? [{ text: " ✔ pick", color: [120, 225, 130] }] : []),
    ...(flag === "reject" ? [{ text: " ✘ reject", color: [255, 120, 110] }] : []),
  ];
}

interface SheetRequest {
  /** One page of the photos that were asked for. */
  ids: number[];
  total: number;
  nextOffset?: number;
  columns?: number;
  face?: boolean;
  region?: number[];
}

export async function contactSheet(
  { ids, total, nextOffset, columns: wanted, face, region }: SheetRequest,
  { catalog, darkroom, home, task }: Context<"renderer">,
): Promise<ImageResult> {
  if (face && region) throw new Error("Give face or region, not both.");
  const columns = Math.min(ids.length, wanted ?? Math.ceil(Math.sqrt(ids.length)));
  const rows = Math.ceil(ids.length / columns);
  const cell = Math.max(120, Math.min(THUMBNAIL_SIZE, Math.floor(SHEET_WIDTH / Math.max(columns, 0.8 * rows)) - 8));
  task.progress(0, ids.length);
  const summaries = await catalog.summaries(ids);
  const magnified = region ? cell / Math.max(region[2] - region[0], region[3] - region[1]) : 0;
  // Few sizes, so that their previews are shared with culling.
  const size = magnified > CLOSE_SIZE ? 2 * CLOSE_SIZE : face || region ? CLOSE_SIZE : THUMBNAIL_SIZE;
  const thumbnails = await catalog.renderer.thumbnails(ids, size, task);
  const tiles = await Promise.all(thumbnails.map(async (thumbnail, i) => {
    const path = "path" in thumbnail ? thumbnail.path : undefined;
    const part = face && path ? await headsIn(path, home) : region as Rect | undefined;
    return { path, region: part, caption: captionOf(summaries[i]) };
  }));
  const withoutFace = face ? ids.filter((_, i) => tiles[i].path && !tiles[i].region) : [];
  const { bytes, mimeType, width, height, failures } = await darkroom.contactSheet(tiles, columns, cell);
  const skipped = thumbnails.flatMap((it, i) =>
    "reason" in it ? it : failures[i] ? { id: ids[i], reason: failures[i] } : []
  );
  return new ImageResult(bytes, mimeType, {
    ids,
    columns,
    width,
    height,
    total,
    nextOffset,
    ...(withoutFace.length > 0 && { withoutFace }),
    ...shortLists({}, thumbnails.flatMap((it) => "note" in it && it.note || [])),
    ...(skipped.length > 0 && { skipped }),
  });
}
