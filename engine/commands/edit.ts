import { z } from "zod";
import { shortened } from "../catalog/answer_budget.ts";
import { photoOf } from "../catalog/cell.ts";
import { readJournal } from "../catalog/editor.ts";
import { reportChange } from "../catalog/write_result.ts";
import { command } from "../runtime/command.ts";
import { pageOf } from "../runtime/page.ts";
import { paging, photoId, photoIds } from "../runtime/params.ts";
import { shortLists } from "../runtime/short_lists.ts";

const params = {
  steps: z.int().min(1).max(10_000).default(1),
  step: z.int().min(1).optional().describe("One step from edit.history, in place of the latest"),
};

const undo = command({
  id: "edit.undo",
  title: "Undo",
  description: "Take back the latest changes made by agents, even after a restart. A value that someone has changed " +
    "since is left alone and named in left, and so is an imported photo that has been worked on.",
  effect: "write",
  accumulates: true,
  menu: "Edit",
  shortcut: "Cmd+Z",
  params: {
    ...params,
    only: z.array(z.string()).min(1).max(50).optional()
      .describe(
        "Just these kinds of change: keywords, marks, text, gps, captured, collections, develop, or a field or control",
      ),
    ids: photoIds.min(1).optional().describe("Just for these photos"),
  },
  async run(request, context) {
    const { undoOrRedo } = await import("../catalog/undo.ts");
    const { steps, ...rest } = await undoOrRedo(context, "undo", request);
    return { ...rest, ...shortLists({ undone: steps }) };
  },
});

const redo = command({
  id: "edit.redo",
  title: "Redo",
  description: "Make undone changes again. A new change ends the chance to.",
  effect: "write",
  accumulates: true,
  menu: "Edit",
  shortcut: "Shift+Cmd+Z",
  params,
  async run(request, context) {
    const { undoOrRedo } = await import("../catalog/undo.ts");
    const { steps, ...rest } = await undoOrRedo(context, "redo", request);
    return { ...rest, ...shortLists({ redone: steps }) };
  },
});

/** A time without a zone is on this computer's clock. A day alone is read with `timeOfDay`. */
function parseMoment(text: string, timeOfDay = "00:00"): Date {
  return new Date(text.length === 10 ? `${text}T${timeOfDay}` : text);
}

const moment = z.string().trim().overwrite((text) => text.replace(" ", "T")).refine(
  (text) =>
    z.iso.date().safeParse(text.slice(0, 10)).success && /^.{10}(T|$)/.test(text) && !isNaN(Number(parseMoment(text))),
  "a day or a time, such as 2026-01-14, 2026-01-14T15:30 (local) or 2026-01-14T14:30Z",
);

const history = command({
  id: "edit.history",
  title: "List changes",
  description:
    "The journal, newest first: each step with who made it, in which client, and when. With step, that step's " +
    "values. With id, only what was changed in that photo. actor, client, since and until narrow the list.",
  effect: "read",
  needs: ["writer"],
  params: {
    step: z.int().min(1).optional(),
    id: photoId.optional(),
    actor: z.enum(["agent", "person"]).optional(),
    client: z.string().min(1).max(200).optional().describe("A name as the steps give it"),
    since: moment.optional().describe("2026-01-14 or 2026-01-14T15:30, on this computer's clock unless it has a zone"),
    until: moment.optional(),
    ...paging,
  },
  run: ({ step, id: photo, actor, client, since, until, offset, limit }, { catalog }) =>
    readJournal(catalog, (journal) => {
      if (step === undefined) {
        const times = {
          since: since ? parseMoment(since) : undefined,
          until: until ? parseMoment(until, "23:59:59.999") : undefined,
        };
        return {
          steps: journal.history(offset, limit, { photo, actor, client, ...times }).map(({ id, ...rest }) => ({
            step: id,
            ...rest,
            ...journal.particulars(id),
          })),
        };
      }
      if (actor ?? client ?? since ?? until) {
        throw new Error("actor, client, since and until choose among the steps, so leave out step.");
      }
      const found = journal.step(step);
      if (!found || found.state === "pending") {
        throw new Error(`There is no step ${step}. Leave out step to list them.`);
      }
      const changes = journal.contents(step).changes.filter(({ cell }) => !photo || photoOf(cell) === photo);
      const page = shortened(changes.slice(offset, offset + limit).map(reportChange));
      const { total, nextOffset } = pageOf(changes, { offset, limit: page.length });
      return { step, label: found.label, total, nextOffset, changes: page };
    }),
});

export const commands = [undo, redo, history];
