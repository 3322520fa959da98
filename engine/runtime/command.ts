import type { z } from "zod";
import type { Host, Part } from "../catalog/catalog.ts";
import type { Context, WriteContext } from "./context.ts";
import { TARGET_PARAMS, type TargetArguments, type TargetKind } from "./targets.ts";

/** What a command does to the world. The tools' hints, read-only mode and `dryRun` all follow from it. */
export type Effect =
  /** Nothing. */
  | "read"
  /** Moves the selection or the view, or updates what Lighthand has worked out. Not a step in the journal. */
  | "view"
  /** Changes the catalog, as a step in the journal. Takes `dryRun`, and needs the catalog's `writer`. */
  | "write"
  /** May write files outside the catalog. */
  | "file";

/** A picture for the caller to look at. A handler returns one in place of plain data. */
export class ImageResult {
  constructor(readonly bytes: Uint8Array, readonly mimeType: string, readonly info: Record<string, unknown>) {}
}

/** What a command says of itself, whatever its handler's types are. */
interface About<Id extends string> {
  id: Id;
  title: string;
  /** For a model: what it does, when to use it, and what is surprising. */
  description: string;
  /** Why it cannot run now, for reasons other than the host's. */
  unavailable?(): string | undefined;
  /** No other host has the parts that it needs, so other hosts' tool lists leave it out. */
  onlyOn?: Host;
  /** Running it twice does more than running it once. */
  accumulates?: true;
  /** May download something, such as a model. */
  online?: true;
  /** Does not queue behind its client's other calls, so it answers while they run. */
  immediate?: true;
  menu?: string;
  shortcut?: string;
}

/** A command as it is written. Its `params` and `targets` type the arguments; its `effect` and `needs`, the context. */
interface Definition<
  Id extends string,
  Params extends z.ZodRawShape,
  Result extends object,
  Does extends Effect,
  Needed extends Part,
  Targets extends TargetKind | undefined,
> extends About<Id> {
  effect: Does;
  /** The parts of the catalog that the handler uses. Without one of them, the command is listed as disabled. */
  needs?: readonly Needed[];
  /**
   * Adds the parameters that name photos, and checks them. "photos" (`id`, `ids` or `set`) gives the handler `photos`:
   * ids that exist, at least one, each once. "photo" (`id`, by default the active photo) gives it `photo`.
   */
  targets?: Targets;
  params: Params;
  /** Answers with an object of JSON data, from which undefined fields are dropped, or an `ImageResult`. */
  run(
    args: z.output<z.ZodObject<Params>> & TargetArguments<NoInfer<Targets>>,
    context: NoInfer<Does> extends "write" ? WriteContext<NoInfer<Needed>> : Context<NoInfer<Needed>>,
  ): Result | Promise<Result>;
}

/** A command as the registry holds it. Its `params` and `needs` include those that its targets and effect bring. */
export interface Command<Id extends string = string, Result extends object = object> extends About<Id> {
  effect: Effect;
  needs: readonly Part[];
  targets?: TargetKind;
  params: z.ZodRawShape;
  /** Only the runner calls this, once it has checked the arguments and the catalog's parts. */
  run(args: object, context: Context): Result | Promise<Result>;
}

export function command<
  Id extends string,
  Params extends z.ZodRawShape,
  Result extends object,
  Does extends Effect,
  Needed extends Part = never,
  Targets extends TargetKind | undefined = undefined,
>(definition: Definition<Id, Params, Result, Does, Needed, Targets>): Command<Id, Result> {
  const { effect, needs = [], targets, params, run } = definition;
  return {
    ...definition,
    needs: effect === "write" ? [...needs, "writer"] : needs,
    params: { ...(targets && TARGET_PARAMS[targets]), ...params },
    run: run as Command<Id, Result>["run"],
  };
}
