import { z } from "zod";
import { mapInBatches } from "../catalog/batches.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { shotsOf } from "../catalog/grouping.ts";
import { planTagging, type Tagging } from "../catalog/keywords.ts";
import { FLAGS, LABELS, type PhotoFields } from "../catalog/photo.ts";
import { assignFields } from "../catalog/plan.ts";
import { planRetiming, type Retiming, typedTime } from "../catalog/retiming.ts";
import { TEXT_FIELDS, type TextField } from "../metadata/description.ts";
import { command } from "../runtime/command.ts";
import { photoId, photoParams, stars, userText } from "../runtime/params.ts";
import { requireKnown, resolvePhotos } from "../runtime/targets.ts";

const CENTURY_SECONDS = 100 * 366 * 86_400;

const keywords = z.array(z.string()).max(1000);
/** Some clients refuse a schema whose choices include "", which clears every other text. */
const copyrightStatus = z.preprocess(
  (given) => given === "" ? "unknown" : given,
  z.enum(["copyrighted", "publicDomain", "unknown"]),
);

const updates = z.strictObject({
  rating: stars,
  flag: z.enum(FLAGS),
  label: z.enum(LABELS),
  ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, userText])) as Record<TextField, typeof userText>,
  copyrightStatus,
  gps: z.strictObject({ latitude: z.number().min(-90).max(90), longitude: z.number().min(-180).max(180) }).nullable(),
  addKeywords: keywords,
  removeKeywords: keywords,
  captured: typedTime,
  shiftSeconds: z.int().min(-CENTURY_SECONDS).max(CENTURY_SECONDS),
}).partial();

const row = updates.extend({ id: photoId });

type Row = z.output<typeof row>;

/** A row for the other photos of each row's shot too, unless they have their own. */
async function withPartners(catalog: Catalog, rows: Row[]): Promise<Row[]> {
  const byPhoto = new Map(rows.map((row) => [row.id, row]));
  const shots = await shotsOf(catalog, rows.map(({ id }) => id));
  for (const [index, shot] of shots.entries()) {
    for (const id of shot) if (!byPhoto.has(id)) byPhoto.set(id, { ...rows[index], id });
  }
  return [...byPhoto.values()];
}

/** All that one photo is to get. Its own values overrule the shared ones, and its own keywords add to them. */
function changesOf(shared: Omit<Row, "id">, own: Row): Tagging & Retiming & { fields: Partial<PhotoFields> } {
  const { id, addKeywords: _add, removeKeywords: _remove, captured, shiftSeconds, copyrightStatus, ...fields } = {
    ...shared,
    ...own,
  };
  return {
    photo: id,
    fields: { ...fields, copyrightStatus: copyrightStatus === "unknown" ? "" : copyrightStatus },
    add: [...shared.addKeywords ?? [], ...own.addKeywords ?? []],
    remove: [...shared.removeKeywords ?? [], ...own.removeKeywords ?? []],
    captured,
    shiftSeconds,
  };
}

/** What the step's label calls a parameter. */
function subjectOf(name: string): string {
  if (name.endsWith("Keywords")) return "keywords";
  return name === "captured" || name === "shiftSeconds" ? "capture time" : name;
}

const update = command({
  id: "photo.update",
  title: "Update photos",
  description: 'Set rating (0 clears), flag, label, IPTC text ("" clears), GPS (null clears), keywords and capture ' +
    'time, as one undo step. Keywords are paths, "Trips > Rome", kept in the order given. captured is a local time ' +
    "(2026-06-14T15:30:00); shiftSeconds corrects a wrong clock. A raw and its JPEG change together.",
  effect: "write",
  params: {
    ...photoParams,
    ...updates.shape,
    each: z.array(row).min(1).max(10_000).optional().describe("Different values per photo"),
    wholeShot: z.boolean().optional().describe("false leaves the other of a raw and its JPEG alone"),
  },
  async run({ id, ids, set, each, wholeShot = true, ...given }, { catalog, write }) {
    const { dryRun: _, ...shared } = given as typeof given & { dryRun?: boolean };
    if (each && (id ?? ids ?? set) !== undefined) {
      throw new Error("each names its own photos: leave out id, ids and set.");
    }
    const named: Row[] = each ?? (await resolvePhotos(catalog, { id, ids, set })).map((id) => ({ id }));
    if (each) await requireKnown(catalog, each.map(({ id }) => id));
    if (new Set(named.map(({ id }) => id)).size < named.length) {
      throw new Error("each names a photo twice. Merge its rows.");
    }
    const names = [shared, ...each ?? []].flatMap(Object.keys).filter((name) => name !== "id");
    if (names.length === 0) throw new Error(`Give something to change: ${Object.keys(updates.shape).join(", ")}.`);

    const rows = await mapInBatches(
      wholeShot ? await withPartners(catalog, named) : named,
      (own) => changesOf(shared, own),
    );
    return write(`Set ${[...new Set(names.map(subjectOf))].join(", ")}`, async () => {
      const times = await planRetiming(catalog, rows);
      const fields = await mapInBatches(rows, ({ photo, fields }) => assignFields(photo, fields));
      const assignments = fields.flat().concat(times.assignments, await planTagging(catalog.writer, rows));
      return { assignments, skipped: times.skipped };
    });
  },
});

export const commands = [update];
