// What `index.cull` and `index.duplicates` do.
import type { Records } from "../../catalog/records.ts";
import { saveSet } from "../../catalog/result_sets.ts";
import { cull, readShoot } from "../../index/cull.ts";
import { openIndex } from "../../index/photo_index.ts";
import type { Verdict } from "../../index/verdict.ts";
import type { Context } from "../../runtime/context.ts";
import { counted, pageOf, type Paging } from "../../runtime/page.ts";
import { NO_SUBJECT_MODEL } from "../../vision/interest.ts";
import { visionAt } from "../../vision/vision.ts";
import { failures } from "./index.ts";

/** The lists of one answer share about 10,000 tokens. */
const LISTED = { singles: 30, ids: 24, reasons: 6 };

function listGroup({ ids, best, reasons }: Pick<Verdict, "ids" | "best" | "reasons">): object {
  return {
    ids: ids.length > LISTED.ids ? [...new Set([...ids.slice(0, LISTED.ids - 1), best])] : ids,
    idsTotal: ids.length > LISTED.ids ? ids.length : undefined,
    best,
    reasons: reasons.slice(0, LISTED.reasons),
  };
}

function listSingles(singles: Verdict[]): object[] | undefined {
  if (singles.length === 0) return undefined;
  return singles.slice(0, LISTED.singles).map(({ best, reasons }) => ({ id: best, reason: reasons[0] }));
}

async function favouredWarning(records: Records, favoured: number[]): Promise<string> {
  const { name } = await saveSet(records, "cull rejects with a pick flag or stars", favoured);
  return `rejects holds ${counted(favoured.length, "photo")} with a pick flag or stars. ` +
    `Ask before rejecting the set ${name}; combine_sets subtracts it.`;
}

export async function cullPhotos(
  { photos, faces = true, offset, limit }: Paging & { photos: number[]; faces?: boolean },
  { catalog, home, task }: Context,
): Promise<Record<string, unknown>> {
  const vision = faces ? visionAt(home) : undefined;
  const { verdicts, failed, favoured, withoutModel } = await cull(await openIndex(catalog), photos, vision, task);
  const records = await catalog.records();
  const setOf = (fate: "picks" | "rejects" | "undecided"): ReturnType<typeof saveSet> =>
    saveSet(records, `cull ${fate}`, verdicts.flatMap((verdict) => verdict[fate]));
  const [picks, rejects, undecided] = [await setOf("picks"), await setOf("rejects"), await setOf("undecided")];
  const { singles = [], groups = [] } = Object.groupBy(
    verdicts,
    ({ kind }) => kind === "single" ? "singles" : "groups",
  );
  const { items, total, nextOffset } = pageOf(groups, { offset, limit });
  const flawed = singles.filter(({ rejects }) => rejects.length > 0);
  const warning = favoured.length > 0 && await favouredWarning(records, favoured);
  const note = withoutModel > 0 &&
    `In ${counted(withoutModel, "group")} without faces, the middle of the frame was taken for the subject. ` +
      NO_SUBJECT_MODEL;
  return {
    groups: items.map((verdict) => ({ ...listGroup(verdict), kind: verdict.kind })),
    nextOffset,
    picks: picks.name,
    rejects: rejects.name,
    undecided: undecided.name,
    counts: {
      groups: total,
      picks: picks.photos.length,
      rejects: rejects.photos.length,
      undecided: undecided.photos.length,
      flawed: flawed.length,
    },
    flawed: listSingles(flawed),
    doubtful: listSingles(singles.filter(({ undecided }) => undecided.length > 0)),
    ...warning && { warnings: [warning] },
    ...note && { note },
    notIndexed: failed.length,
    ...failures(failed),
  };
}

export async function findDuplicateFiles(
  { photos, offset, limit }: Paging & { photos: number[] },
  { catalog, task }: Context,
): Promise<Record<string, unknown>> {
  const { duplicates, failed } = await readShoot(await openIndex(catalog), photos, task);
  const groups = duplicates.map(({ best, copies }) => ({
    ids: [best.id, ...copies.map(({ file }) => file.id)],
    best: best.id,
    reasons: copies.map(({ reason }) => reason),
  }));
  const copies = await saveSet(await catalog.records(), "duplicate files", groups.flatMap(({ ids }) => ids.slice(1)));
  const { items, total, nextOffset } = pageOf(groups, { offset, limit });
  return {
    groups: items.map(listGroup),
    nextOffset,
    copies: copies.name,
    counts: { groups: total, copies: copies.photos.length },
    notIndexed: failed.length,
    ...failures(failed),
  };
}
