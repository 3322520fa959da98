import { z } from "zod";
import { LISTED } from "../catalog/answer_budget.ts";
import type { Catalog, Host } from "../catalog/catalog.ts";
import { findCollection } from "../catalog/collection.ts";
import { sortSchema, storedFilterSchema } from "../catalog/filter.ts";
import { Journal } from "../catalog/journal.ts";
import type { Filmstrip, FilmstripState } from "../catalog/parts.ts";
import { callerPath } from "../files/caller_path.ts";
import { coverage } from "../index/schema.ts";
import { command } from "../runtime/command.ts";
import type { Context } from "../runtime/context.ts";
import { photoId, photoIds } from "../runtime/params.ts";
import { requireKnown, resolveSet } from "../runtime/targets.ts";
import { VERSION } from "../version.ts";
import { describeJob } from "./job.ts";

/** A longer selection is read with get_set. */
const LISTED_SELECTION = 200;

type SelectionReport = FilmstripState & { selected: number };

interface CatalogState extends Partial<SelectionReport> {
  host: Host;
  counts: { photos: number; inView?: number };
  /** The labels of the steps that undo and redo would take. */
  undo?: string;
  redo?: string;
}

async function describeSelection(filmstrip: Filmstrip): Promise<SelectionReport> {
  const { selection, ...source } = await filmstrip.state();
  return { ...source, selected: selection.length, selection: selection.slice(0, LISTED_SELECTION) };
}

async function describeState({ catalog, actor }: Context): Promise<CatalogState> {
  const journal = new Journal(await catalog.records());
  const whose = actor === "agent" ? actor : undefined;
  return {
    host: catalog.host,
    counts: { photos: await catalog.count(), inView: await catalog.filmstrip?.count() },
    ...(catalog.filmstrip && await describeSelection(catalog.filmstrip)),
    undo: journal.steps("done", 1, whose)[0]?.label,
    redo: journal.steps("undone", 1, whose)[0]?.label,
  };
}

/** Asks the host for nothing, so it answers when Lightroom is away or busy. */
async function describeIndex(catalog: Catalog): Promise<object> {
  const { existingIndex } = await import("../index/photo_index.ts");
  return existingIndex(catalog).then((index) => coverage(index?.db)).catch((error) => ({ problem: error.message }));
}

const state = command({
  id: "library.state",
  title: "Inspect the catalog",
  description: "What is open: photo counts, source, filter, sort, selection, active photo, and what undo and redo " +
    "would do. A good first call.",
  effect: "read",
  params: {},
  run: (_, context) => describeState(context),
});

const info = command({
  id: "library.info",
  title: "Describe the catalog",
  description: "Where the catalog is kept, and how many photos and collections it has.",
  effect: "read",
  params: {},
  run: async (_, { catalog }) => ({
    ...await catalog.status?.(),
    photos: await catalog.count(),
    collections: (await catalog.collections()).filter(({ type }) => type !== "set").length,
  }),
});

const status = command({
  id: "app.status",
  title: "Get status",
  description: "Connection, catalog, selection, sources, versions, permissions, index coverage and running jobs. " +
    "Answers even while other work runs.",
  effect: "read",
  immediate: true,
  params: {},
  async run(_, { catalog, jobs }) {
    const running = jobs.running().map(describeJob);
    return {
      host: catalog.host,
      version: VERSION,
      ...await catalog.status?.(),
      index: await describeIndex(catalog),
      jobs: running.length ? running : undefined,
    };
  },
});

const source = command({
  id: "library.source",
  title: "Open a folder or collection",
  description: 'Choose what "view" means and the user sees: a collection, a folder, or with neither, all photos. ' +
    "In a library, also its filter and sort.",
  effect: "view",
  needs: ["filmstrip"],
  params: {
    collection: z.string().optional(),
    folder: z.string().optional().describe("A full path"),
    filter: storedFilterSchema.optional(),
    sort: sortSchema.optional(),
  },
  async run({ collection, folder, filter, sort }, context) {
    const { catalog } = context;
    if (collection !== undefined && folder !== undefined) throw new Error("Give a collection or a folder, not both.");
    const path = collection === undefined ? undefined : findCollection(await catalog.collections(), collection).path;
    await catalog.filmstrip.open({ collection: path, folder: folder && callerPath(folder), filter, sort });
    return describeState(context);
  },
});

const select = command({
  id: "library.select",
  title: "Select photos",
  description: "Change the user's selection. Tools take ids directly, so select only to show something. Empty ids " +
    "selects nothing.",
  effect: "view",
  needs: ["filmstrip"],
  accumulates: true,
  menu: "Edit",
  params: {
    ids: photoIds.optional(),
    set: z.string().optional().describe("In place of ids"),
    active: photoId.optional(),
    mode: z.enum(["replace", "add", "toggle"]).default("replace"),
  },
  async run({ ids, set, active, mode }, { catalog }) {
    if ((ids === undefined) === (set === undefined)) throw new Error("Give either ids or set.");
    const given = new Set(ids ? await requireKnown(catalog, ids) : await resolveSet(catalog, set!));
    const before = mode === "replace" ? { selection: [], active: undefined } : await catalog.filmstrip.state();
    const chosen = new Set(before.selection)[mode === "toggle" ? "symmetricDifference" : "union"](given);
    if (active !== undefined && !chosen.has(active)) {
      throw new Error(`active is ${active}, which would not be selected. Put it among the ids.`);
    }
    const selection = [...chosen];
    const skipped = await catalog.filmstrip.select(
      selection,
      active ?? selection.find((id) => id === before.active) ?? selection[0],
    );
    return {
      ...await describeSelection(catalog.filmstrip),
      skipped: skipped.length ? skipped.slice(0, LISTED) : undefined,
    };
  },
});

export const commands = [state, info, status, source, select];
