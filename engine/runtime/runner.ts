import { closest } from "fastest-levenshtein";
import type { Capability, Host } from "../catalog/catalog.ts";
import { type Task, UNWATCHED } from "../catalog/task.ts";
import { closeIndexes } from "../index/photo_index.ts";
import { jsonSchema, type ObjectSchema, paramsSchema, parseArguments } from "./arguments.ts";
import { type Command, photoTarget, photoTargets, type Workspace } from "./command.ts";
import { createContext } from "./context.ts";
import { type Call, Scheduler } from "./scheduler.ts";
import { resolvePhoto, resolvePhotos, type Targets } from "./targets.ts";

export interface RunnerOptions {
  host: Host;
  commands: readonly Command[];
  /** Called at the first command, and again at the next if it fails. */
  open(): Promise<Workspace>;
  /** Why no agent is served now. */
  closedBecause?(): string | undefined;
  patienceMs?: number;
}

export interface RunOptions extends Call {
  /** Makes the photo named by `id` the active one. */
  activate?: boolean;
}

export interface CommandListing {
  id: string;
  title: string;
  description: string;
  enabled: boolean;
  reason?: string;
  menu?: string;
  shortcut?: string;
  params?: ObjectSchema;
}

/** The registry at work on one host. Every interface is a way to call `run`. */
export class CommandRunner {
  readonly host: Host;
  readonly commands: ReadonlyMap<string, Command>;
  readonly scheduler: Scheduler;
  /** Each is told after every command. `changed` is false if it cannot have changed anything. */
  readonly watchers = new Set<(command: Command, call: Call, changed: boolean) => void>();
  readonly #options: RunnerOptions;
  #workspace?: Promise<Workspace>;

  constructor(options: RunnerOptions) {
    this.host = options.host;
    this.commands = new Map(options.commands.map((command) => [command.id, command]));
    this.scheduler = new Scheduler(options.patienceMs);
    this.#options = options;
  }

  workspace(): Promise<Workspace> {
    return this.#workspace ??= this.#options.open().catch((error) => {
      this.#workspace = undefined;
      throw error;
    });
  }

  /** Why no agent is served now. */
  closedBecause(): string | undefined {
    return this.#options.closedBecause?.();
  }

  async can(capability: Capability): Promise<boolean> {
    const workspace = await this.workspace().catch(() => undefined);
    return workspace !== undefined && workspace.catalog.lacks(capability) === undefined;
  }

  command(id: string): Command {
    const command = this.commands.get(id);
    if (command) return command;
    const typed = id.slice(0, 80);
    const nearest = closest(typed, [...this.commands.keys()]);
    throw new Error(`Unknown command "${typed}". Did you mean "${nearest}"? command_list shows them all.`);
  }

  /** With a filter, the commands that have all its words, and their parameters too. */
  async list(filter?: string): Promise<CommandListing[]> {
    const workspace = await this.workspace();
    const words = filter?.toLowerCase().split(/\s+/) ?? [];
    return [...this.commands.values()]
      .filter(({ id, title, description }) => {
        return words.every((word) => `${id} ${title} ${description}`.toLowerCase().includes(word));
      })
      .map((command) => {
        const { id, title, description, menu, shortcut } = command;
        const reason = this.#whyDisabled(command, workspace);
        const params = filter ? jsonSchema(paramsSchema(command)) : undefined;
        return { id, title, description, enabled: !reason, reason, menu, shortcut, params };
      });
  }

  /** Runs a command in its client's turn. */
  async run(id: string, params: unknown, options: RunOptions = {}): Promise<object> {
    const { title, immediate } = this.command(id);
    const work = (task: Task): Promise<object> => this.execute(id, params, task, options);
    if (immediate) return await work({ ...UNWATCHED, signal: options.signal ?? UNWATCHED.signal });
    return await this.scheduler.perform(title, options, work);
  }

  /** Runs a command now, for a caller that already has the turn. */
  async execute(id: string, params: unknown, task: Task, options: RunOptions): Promise<object> {
    const command = this.command(id);
    const args = parseArguments(id, paramsSchema(command), params);
    const workspace = await this.workspace();
    const { catalog } = workspace;
    const dryRun = args.dryRun === true;
    const reason = this.#whyDisabled(command, workspace, dryRun);
    if (reason) throw new Error(reason);

    const targets = args as Targets;
    if (command.params.set === photoTargets.set) args.photos = await resolvePhotos(catalog, targets);
    else if (command.params.id === photoTarget.id) args.photo = await resolvePhoto(catalog, targets.id);
    const context = createContext(workspace, this.scheduler.jobs, { actor: options.actor ?? "agent", task, dryRun });
    const activated = options.activate && !dryRun ? targets.id : undefined;
    try {
      const result = await command.run(args, context);
      if (activated) await makeActive(workspace, activated);
      return result;
    } finally {
      const changed = activated !== undefined || (command.effect !== "read" && !dryRun);
      for (const watcher of this.watchers) watcher(command, options, changed);
    }
  }

  /** Waits for calls and jobs, then lets go of the host. */
  async close(): Promise<void> {
    await this.scheduler.idle();
    const workspace = await this.#workspace?.catch(() => undefined);
    if (workspace) closeIndexes(workspace.catalog);
    await workspace?.catalog.close();
    await workspace?.darkroom.close();
  }

  #whyDisabled({ needs, effect, unavailable }: Command, { catalog }: Workspace, dryRun = false): string | undefined {
    return this.closedBecause() ?? (needs && catalog.lacks(needs)) ??
      (effect === "write" && !dryRun ? catalog.lacks("write") : undefined) ?? unavailable?.();
  }
}

/** A photo that is already selected leaves the selection as it is. */
async function makeActive({ catalog }: Workspace, id: number): Promise<void> {
  const { selection, active } = await catalog.view();
  if (active !== id) await catalog.select(selection.includes(id) ? selection : [id], id);
}
