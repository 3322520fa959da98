import { z } from "zod";
import type { Capability, Catalog, Skipped } from "../catalog/catalog.ts";
import type { Change } from "../catalog/cell.ts";
import type { Editing, Plan } from "../catalog/editor.ts";
import type { DevelopState, PhotoFields } from "../catalog/photo.ts";
import type { Remarks, WriteResult } from "../catalog/write_result.ts";
import type { Darkroom } from "../develop/darkroom.ts";
import type { SettingsPatch } from "../develop/settings.ts";
import { SEQ_ORDERS } from "../files/seq_order.ts";
import type { Jobs } from "./jobs.ts";

/** What a command does to the world. The tools' hints, read-only mode and `dryRun` all follow from it. */
export type Effect =
  /** Nothing. */
  | "read"
  /** Moves the selection or the view, or updates what Lighthand has worked out. Not a step in the journal. */
  | "view"
  /** Changes the catalog, as a step in the journal. Takes `dryRun`. */
  | "write"
  /** May write files outside the catalog. */
  | "file";

/** What commands work on. There is one for each running host. */
export interface Workspace {
  catalog: Catalog;
  darkroom: Darkroom;
  /** `LIGHTHAND_HOME`. */
  home: string;
}

/** What a develop change should be for one photo, or why there is none. */
export type DevelopPlan = (state: DevelopState) => SettingsPatch | Skipped | Promise<SettingsPatch | Skipped>;

/** What a handler is given. Each way of writing honours `dryRun` and makes one step in the journal. */
export interface Context extends Workspace, Editing {
  jobs: Jobs;
  /** Gives the photos the same field values. */
  edit(label: string, photos: number[], fields: Partial<PhotoFields>): Promise<WriteResult>;
  /** Changes develop settings, fitting white balance to each photo. */
  develop(label: string, photos: number[], change: SettingsPatch | DevelopPlan): Promise<WriteResult>;
  /** Any other change to cells. */
  write(label: string, plan: Plan | (() => Promise<Plan>)): Promise<WriteResult>;
  /** For `Catalog.applyPreset` and `restoreSnapshot`. `skipped` are the photos that are known to be left out. */
  observe(label: string, photos: number[], action: () => Promise<Skipped[]>, skipped?: Skipped[]): Promise<WriteResult>;
  /** For changes that have already happened. */
  record(label: string, changes: Change[], remarks?: Remarks): Promise<WriteResult>;
}

/** A picture for the caller to look at. A handler returns one in place of plain data. */
export class ImageResult {
  constructor(readonly bytes: Uint8Array, readonly mimeType: string, readonly info: Record<string, unknown>) {}
}

export const photoId = z.int().min(1);
/** The most ids in one call. More photos than that travel as a set. */
export const photoIds = z.array(photoId).max(100_000);

/** Spread into `params`, these give the handler `photos`: ids that exist, at least one, each once. */
export const photoTargets = {
  id: photoId.optional(),
  ids: photoIds.optional(),
  set: z.string().optional().describe('"s3", "selection" (default), "view" or "all"'),
};

/** The same names, for a command that does not always need photos and calls `resolvePhotos` itself. */
export const ownTargets = { ...photoTargets, set: photoTargets.set.describe(photoTargets.set.description!) };

/** Spread into `params`, this gives the handler `photo`. */
export const photoTarget = { id: photoId.optional().describe("Default: the active photo") };

export const seqOrder = z.enum(SEQ_ORDERS).optional().describe("What {seq} counts by; default capture");

export const paging = {
  offset: z.int().min(0).default(0),
  limit: z.int().min(0).max(1000).default(50),
};

/** For lists whose items can be long. */
export const fittedPaging = {
  offset: paging.offset,
  limit: z.int().min(1).max(5000).optional().describe("Default: as many as fit an answer"),
};

type Targets<Params> = Params extends typeof photoTargets ? { photos: number[] }
  : Params extends typeof photoTarget ? { photo: number }
  : unknown;

export interface Command<Params extends z.ZodRawShape = z.ZodRawShape> {
  id: string;
  title: string;
  /** For a model: what it does, when to use it, and what is surprising. */
  description: string;
  effect: Effect;
  needs?: Capability;
  /** Why it cannot run now, for reasons other than the host's. */
  unavailable?(): string | undefined;
  /** Running it twice does more than running it once. */
  accumulates?: true;
  /** May download something, such as a model. */
  online?: true;
  /** Takes no turn among its client's calls, so it answers while they run. */
  immediate?: true;
  menu?: string;
  shortcut?: string;
  params: Params;
  /** Answers with an object of JSON data, from which undefined fields are dropped, or an `ImageResult`. */
  run(args: z.output<z.ZodObject<Params>> & Targets<Params>, context: Context): object | Promise<object>;
}

/** Declares a command, inferring its handler's arguments from `params`. */
export function command<Params extends z.ZodRawShape>(definition: Command<Params>): Command {
  return definition as unknown as Command;
}
