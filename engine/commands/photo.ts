import { z } from "zod";
import { fitting } from "../catalog/answer_budget.ts";
import type { Change } from "../catalog/cell.ts";
import { withJournal } from "../catalog/editor.ts";
import { withWholeShots } from "../catalog/grouping.ts";
import { FLAGS, LABELS, type PhotoDetails } from "../catalog/photo.ts";
import type { TextField } from "../metadata/description.ts";
import { command } from "../runtime/command.ts";
import { counted, pageOf } from "../runtime/page.ts";
import { fittedPaging, stars, userText } from "../runtime/params.ts";

const DETAILS_PAGE = 25;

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
    const { knowledgeOf } = await import("../index/knowledge.ts");
    const known = await knowledgeOf(catalog, items).catch((error) => void (warnings = [error.message]));
    const details = (await catalog.details(items)).map((photo, at) => ({ ...withoutEmpty(photo), index: known?.[at] }));
    const kept = limit ? details : fitting(details);
    const { total, nextOffset } = pageOf(photos, { offset, limit: kept.length });
    return { total, nextOffset, photos: kept, warnings };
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
  params: { rating: stars },
  run: async ({ photos, rating }, { catalog, edit }) =>
    edit(rating ? `Rate ${counted(rating, "star")}` : "Clear rating", await withWholeShots(catalog, photos), {
      rating,
    }),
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
  run: async ({ photos, flag }, { catalog, edit }) =>
    edit(flag === "none" ? "Unflag" : `Flag as ${flag}`, await withWholeShots(catalog, photos), { flag }),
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
  run: async ({ photos, label }, { catalog, edit }) =>
    edit(label === "none" ? "Clear label" : `Label ${label}`, await withWholeShots(catalog, photos), { label }),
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
  params: { name: userText.optional() },
  async run({ photos, name }, { catalog, task, dryRun, record }) {
    const copies = dryRun
      ? undefined
      : await withJournal(catalog, () => catalog.virtualCopies.create(photos, name, task));
    const changes = (copies ?? photos).map((photo): Change => ({
      cell: { kind: "presence", photo },
      before: false,
      after: true,
    }));
    return { ...await record("Make virtual copies", changes), changes: undefined, ids: copies };
  },
});

export const commands = [inspect, rate, flag, label, virtualCopy];
