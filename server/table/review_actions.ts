// What the app in a chat can ask of the server, on either host. Its changes are the person's.
import { z } from "zod";
import { type Catalog, requirePart } from "../../engine/catalog/catalog.ts";
import { Journal, type Step } from "../../engine/catalog/journal.ts";
import { FLAGS, LABELS, type PhotoDetails } from "../../engine/catalog/photo.ts";
import type { Task } from "../../engine/catalog/task.ts";
import { ImageResult } from "../../engine/runtime/command.ts";
import { photoId, stars } from "../../engine/runtime/params.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import type { Call } from "../../engine/runtime/scheduler.ts";
import { requireKnown, stillPresent } from "../../engine/runtime/targets.ts";

const THUMBNAIL_SIZE = 320;
const ENLARGED_SIZE = 1400;
const LONGEST_CAPTION = 2000;

export const reviewAction = z.strictObject({
  action: z.enum(["describe", "thumbnail", "enlarge", "compare", "mark", "undo", "redo"]),
  ids: z.array(photoId).min(1).max(100).describe("Only describe takes more than one"),
  marks: z.strictObject({ rating: stars, flag: z.enum(FLAGS), label: z.enum(LABELS) }).partial().optional(),
  step: z.int().min(1).optional().describe("For undo and redo"),
  wholeStep: z.boolean().optional().describe("Undo it in its other photos too"),
});

export type ReviewAction = z.output<typeof reviewAction>;

export interface ReviewedPhoto
  extends Pick<PhotoDetails, "id" | "fileName" | "rating" | "flag" | "label" | "edited" | "title" | "caption"> {
  /** The latest of the agents' steps in this photo that is in effect, and the latest that has been undone. */
  done?: Step;
  undone?: Step;
}

async function describe(catalog: Catalog, ids: number[]): Promise<{ photos: ReviewedPhoto[] }> {
  const journal = new Journal(await catalog.records());
  const details = await catalog.details(await stillPresent(catalog, ids));
  const imports = new Set(journal.stepsChanging(["presence"]));
  const photos = details.map(({ id, fileName, rating, flag, label, edited, title, caption }) => {
    // Undoing an import would take the photo out of the catalog, which is no part of a review.
    const steps = journal.history(0, 50, { photo: id, actor: "agent" }).filter((step) => !imports.has(step.id));
    return {
      ...{ id, fileName, rating, flag, label, edited },
      title: title.slice(0, LONGEST_CAPTION),
      caption: caption.slice(0, LONGEST_CAPTION),
      done: steps.find(({ state }) => state === "done"),
      undone: steps.find(({ state }) => state === "undone"),
    };
  });
  return { photos };
}

async function thumbnail(catalog: Catalog, id: number, task: Task): Promise<ImageResult> {
  const renderer = requirePart(catalog, "renderer");
  const [made] = await renderer.thumbnails(await requireKnown(catalog, [id]), THUMBNAIL_SIZE, task);
  if ("reason" in made) throw new Error(made.reason);
  return new ImageResult(await Deno.readFile(made.path), "image/jpeg", { id });
}

export async function performReviewAction(runner: CommandRunner, asked: ReviewAction, from: Call): Promise<object> {
  const { action, ids, marks, step, wholeStep } = asked;
  const closed = runner.closedBecause();
  if (closed) throw new Error(closed);
  if (action !== "describe" && ids.length > 1) throw new Error(`${action} takes one photo.`);
  const [id] = ids;
  const { catalog } = await runner.workspace();
  // The app keeps its own order, so it waits behind no call of the agent's. With a listener, no call becomes a job.
  const call: Call = { ...from, client: crypto.randomUUID(), actor: "person", onProgress: () => {} };
  switch (action) {
    case "describe":
      return await describe(catalog, ids);
    case "thumbnail":
      return await runner.scheduler.perform("Show a photo", call, (task) => thumbnail(catalog, id, task));
    case "enlarge":
    case "compare":
      return await runner.run(
        "photo.render",
        { id, size: ENLARGED_SIZE, format: "jpeg", before: action === "compare" },
        call,
      );
    case "mark":
      return await runner.run("photo.update", { id, ...marks }, call);
    case "undo":
    case "redo":
      if (step === undefined) throw new Error(`${action} needs a step.`);
      return await runner.run(`edit.${action}`, action === "redo" || wholeStep ? { step } : { step, ids }, call);
  }
}
