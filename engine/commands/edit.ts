import { z } from "zod";
import { shortened } from "../catalog/answer_budget.ts";
import { photoOf } from "../catalog/cell.ts";
import { withJournal } from "../catalog/editor.ts";
import { undoOrRedo } from "../catalog/undo.ts";
import { reportChange } from "../catalog/write_result.ts";
import { command } from "../runtime/command.ts";
import { pageOf } from "../runtime/page.ts";
import { paging, photoId } from "../runtime/params.ts";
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
  params,
  async run({ steps: count, step }, context) {
    const { steps, ...rest } = await undoOrRedo(context, "undo", count, step);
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
  async run({ steps: count, step }, context) {
    const { steps, ...rest } = await undoOrRedo(context, "redo", count, step);
    return { ...rest, ...shortLists({ redone: steps }) };
  },
});

const history = command({
  id: "edit.history",
  title: "List changes",
  description:
    "The journal, newest first: each step with who made it and when. With step, that step's values. With id, " +
    "only what was changed in that photo.",
  effect: "read",
  needs: ["writer"],
  params: { step: z.int().min(1).optional(), id: photoId.optional(), ...paging },
  run: ({ step, id: photo, offset, limit }, { catalog }) =>
    withJournal(catalog, (journal) => {
      if (step === undefined) {
        return { steps: journal.history(offset, limit, photo).map(({ id, ...rest }) => ({ step: id, ...rest })) };
      }
      const found = journal.step(step);
      if (!found) throw new Error(`There is no step ${step}. Leave out step to list them.`);
      const changes = journal.contents(step).changes.filter(({ cell }) => !photo || photoOf(cell) === photo);
      const page = shortened(changes.slice(offset, offset + limit).map(reportChange));
      const { total, nextOffset } = pageOf(changes, { offset, limit: page.length });
      return { step, label: found.label, total, nextOffset, changes: page };
    }),
});

export const commands = [undo, redo, history];
