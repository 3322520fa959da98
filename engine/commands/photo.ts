import { z } from "zod";
import { fitting } from "../catalog/answer_budget.ts";
import type { Change } from "../catalog/cell.ts";
import { planTagging } from "../catalog/keywords.ts";
import { FLAGS, LABELS, type PhotoDetails, TEXT_FIELDS, type TextField } from "../catalog/photo.ts";
import { assignFields } from "../catalog/plan.ts";
import { knowledgeOf } from "../index/knowledge.ts";
import { existingIndex } from "../index/photo_index.ts";
import { command } from "../runtime/command.ts";
import { counted, pageOf } from "../runtime/page.ts";
import { fittedPaging, photoId, photoParams } from "../runtime/params.ts";
import { requireKnown, resolvePhotos } from "../runtime/targets.ts";

const MAX_TEXT = 20_000;
const DETAILS_PAGE = 25;

const rating = z.int().min(0).max(5);
// XML cannot hold other control characters or half a surrogate pair, so they would not survive a sidecar.
const text = z.string()
  .refine((value) => value.length <= MAX_TEXT, `text of at most ${MAX_TEXT} characters`)
  .refine((value) => value.isWellFormed() && !/[^\P{Cc}\t\n\r]/u.test(value), "text without control characters");
const keywords = z.array(z.string()).max(1000);

const updates = z.strictObject({
  rating,
  flag: z.enum(FLAGS),
  label: z.enum(LABELS),
  ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, text])) as Record<TextField, typeof text>,
  gps: z.strictObject({ latitude: z.number().min(-90).max(90), longitude: z.number().min(-180).max(180) }).nullable(),
  addKeywords: keywords,
  removeKeywords: keywords,
}).partial();

type FilledDetails = Omit<PhotoDetails, TextField | "gps"> & Partial<Pick<PhotoDetails, TextField | "gps">>;

function withoutEmpty(photo: PhotoDetails): FilledDetails {
  const filled = Object.entries(photo).filter(([, value]) => value !== "" && value !== null);
  return Object.fromEntries(filled) as FilledDetails;
}

const inspect = command({
  id: "photo.inspect",
  title: "Get photo details",
  description: "File, camera, IPTC text, GPS, keywords and collections of photos, and what the index knows of them.",
  effect: "read",
  targets: "photos",
  params: { ...fittedPaging },
  async run({ photos, offset, limit }, { catalog }) {
    const { items } = pageOf(photos, { offset, limit: limit ?? DETAILS_PAGE });
    // A damaged index must not hide what the catalog knows.
    let warnings: string[] | undefined;
    const known = await existingIndex(catalog).then((index) => index && knowledgeOf(index.db, items))
      .catch((error) => void (warnings = [error.message]));
    const details = (await catalog.details(items)).map((photo, at) => ({ ...withoutEmpty(photo), index: known?.[at] }));
    const kept = limit ? details : fitting(details);
    const { total, nextOffset } = pageOf(photos, { offset, limit: kept.length });
    return { total, nextOffset, photos: kept, warnings };
  },
});

const update = command({
  id: "photo.update",
  title: "Update photos",
  description: 'Set rating (0 clears), flag, label, text fields ("" clears), GPS (null clears) and keywords, as one ' +
    'undo step. Keywords are paths, "Trips > Rome", created as needed. For different values per photo, use each.',
  effect: "write",
  params: {
    ...photoParams,
    ...updates.shape,
    each: z.array(updates.extend({ id: photoId })).min(1).max(10_000).optional(),
  },
  async run({ id, ids, set, each, ...given }, { catalog, write }) {
    const { dryRun: _, ...shared } = given as typeof given & { dryRun?: boolean };
    if (each && (id ?? ids ?? set) !== undefined) {
      throw new Error("each names its own photos: leave out id, ids and set.");
    }
    const rows: NonNullable<typeof each> = each ??
      (await resolvePhotos(catalog, { id, ids, set })).map((id) => ({ id }));
    if (each) await requireKnown(catalog, each.map(({ id }) => id));
    if (new Set(rows.map(({ id }) => id)).size < rows.length) {
      throw new Error("each names a photo twice. Merge its rows.");
    }
    const names = [...new Set([shared, ...each ?? []].flatMap(Object.keys))].filter((name) => name !== "id");
    if (names.length === 0) throw new Error(`Give something to change: ${Object.keys(updates.shape).join(", ")}.`);

    const { addKeywords: addToAll = [], removeKeywords: removeFromAll = [], ...common } = shared;
    const label = `Set ${[...new Set(names.map((name) => name.replace(/^\w+Keywords$/, "keywords")))].join(", ")}`;
    const fields = rows.flatMap(({ id, addKeywords: _add, removeKeywords: _remove, ...own }) =>
      assignFields(id, { ...common, ...own })
    );
    const taggings = rows.map(({ id, addKeywords = [], removeKeywords = [] }) => ({
      photo: id,
      add: [...addToAll, ...addKeywords],
      remove: [...removeFromAll, ...removeKeywords],
    }));
    return write(label, async () => ({ assignments: fields.concat(await planTagging(catalog.writer, taggings)) }));
  },
});

const rate = command({
  id: "photo.rate",
  title: "Rate photos",
  description: "Give photos 1 to 5 stars; 0 clears the rating.",
  effect: "write",
  menu: "Photo",
  shortcut: "0 to 5",
  targets: "photos",
  params: { rating },
  run: ({ photos, rating }, { edit }) =>
    edit(rating ? `Rate ${counted(rating, "star")}` : "Clear rating", photos, { rating }),
});

const flag = command({
  id: "photo.flag",
  title: "Flag photos",
  description: "Flag photos as picks or rejects, or unflag them. Rejecting deletes nothing.",
  effect: "write",
  menu: "Photo",
  shortcut: "P, X, U",
  targets: "photos",
  params: { flag: z.enum(FLAGS) },
  run: ({ photos, flag }, { edit }) => edit(flag === "none" ? "Unflag" : `Flag as ${flag}`, photos, { flag }),
});

const label = command({
  id: "photo.label",
  title: "Label photos",
  description: "Give photos a colour label, or none.",
  effect: "write",
  menu: "Photo",
  shortcut: "6 to 9",
  targets: "photos",
  params: { label: z.enum(LABELS) },
  run: ({ photos, label }, { edit }) => edit(label === "none" ? "Clear label" : `Label ${label}`, photos, { label }),
});

const virtualCopy = command({
  id: "photo.virtualCopy",
  title: "Make virtual copies",
  description: "Make a second version of each photo, to edit differently, such as in black and white. No " +
    "file is copied. Answers the new ids.",
  effect: "write",
  needs: ["virtualCopies"],
  accumulates: true,
  menu: "Photo",
  targets: "photos",
  params: { name: text.optional() },
  async run({ photos, name }, { catalog, task, dryRun, record }) {
    const copies = dryRun ? undefined : await catalog.virtualCopies.create(photos, name, task);
    const changes = (copies ?? photos).map((photo): Change => ({
      cell: { kind: "presence", photo },
      before: false,
      after: true,
    }));
    return { ...await record("Make virtual copies", changes), changes: undefined, ids: copies };
  },
});

export const commands = [inspect, update, rate, flag, label, virtualCopy];
