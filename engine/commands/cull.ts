import { z } from "zod";
import { saveSet } from "../catalog/result_sets.ts";
import { openIndex } from "../index/photo_index.ts";
import type { Verdict } from "../index/verdict.ts";
import { command } from "../runtime/command.ts";
import { counted, pageOf } from "../runtime/page.ts";
import { paging } from "../runtime/params.ts";
import { NO_SUBJECT_MODEL } from "../vision/interest.ts";
import { failures, visionOf } from "./index.ts";

/** The lists of one answer share about 10,000 tokens. */
const LISTED = { singles: 30, ids: 24, reasons: 6 };
const groupPaging = { offset: paging.offset, limit: z.int().min(0).max(50).default(30) };

function shortened({ ids, best, reasons }: Pick<Verdict, "ids" | "best" | "reasons">): object {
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

const cull = command({
  id: "index.cull",
  title: "Cull photos",
  description:
    "Group bursts and choose the best of each by sharp faces, open eyes and exposure; brackets are kept whole. " +
    "Answers a page of groups, and the sets picks, rejects and undecided (choose by eye). Advises only, and downloads nothing.",
  effect: "read",
  needs: ["renderer"],
  targets: "photos",
  params: { faces: z.boolean().optional().describe("false is quicker, and blind to faces"), ...groupPaging },
  async run({ photos, faces = true, offset, limit }, { catalog, home, task }) {
    const { cull } = await import("../index/cull.ts");
    const vision = faces ? await visionOf(home) : undefined;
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
    const warning = favoured.length > 0 &&
      `rejects holds ${counted(favoured.length, "photo")} with a pick flag or stars. Ask before rejecting the set ` +
        `${
          (await saveSet(records, "cull rejects with a pick flag or stars", favoured)).name
        }; combine_sets subtracts it.`;
    const note = withoutModel > 0 &&
      `In ${counted(withoutModel, "group")} without faces, the middle of the frame was taken for the subject. ` +
        NO_SUBJECT_MODEL;
    return {
      groups: items.map((verdict) => ({ ...shortened(verdict), kind: verdict.kind })),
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
  },
});

const duplicates = command({
  id: "index.duplicates",
  title: "Find duplicate files",
  description:
    "Group files that hold the same picture: exact copies, and resized or re-saved ones. Names the best file " +
    "of each group, and answers the others as the set copies. Frames of a burst are not duplicates. Advises only.",
  effect: "read",
  needs: ["renderer"],
  targets: "photos",
  params: groupPaging,
  async run({ photos, offset, limit }, { catalog, task }) {
    const { readShoot } = await import("../index/cull.ts");
    const { duplicates, failed } = await readShoot(await openIndex(catalog), photos, task);
    const groups = duplicates.map(({ best, copies }) => ({
      ids: [best.id, ...copies.map(({ file }) => file.id)],
      best: best.id,
      reasons: copies.map(({ reason }) => reason),
    }));
    const copies = await saveSet(await catalog.records(), "duplicate files", groups.flatMap(({ ids }) => ids.slice(1)));
    const { items, total, nextOffset } = pageOf(groups, { offset, limit });
    return {
      groups: items.map(shortened),
      nextOffset,
      copies: copies.name,
      counts: { groups: total, copies: copies.photos.length },
      notIndexed: failed.length,
      ...failures(failed),
    };
  },
});

export const commands = [cull, duplicates];
