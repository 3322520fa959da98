import { closest } from "fastest-levenshtein";
import { hasParts, type Host, type Part, requirePart, whyLacking } from "../catalog/catalog.ts";
import { closeCatalog } from "../catalog/closing.ts";
import { type Task, UNWATCHED } from "../catalog/task.ts";
import { jsonSchema, type ObjectSchema, paramsSchema, parseArguments } from "./arguments.ts";
import type { Command } from "./command.ts";
import { type Workspace, writesFor } from "./context.ts";
import { type Call, Scheduler } from "./scheduler.ts";
import { resolveTargets, type Targets } from "./targets.ts";

interface RunnerOptions {
  host: Host;
  commands: readonly Command[];
  /** Called at the first command, and again at the next if it fails. */
  open(): Promise<Workspace>;
  /** Why no agent is served now. */
  closedBecause?(): string | undefined;
  jobAfterMs?: number;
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

/** Runs commands on one host. Every interface is a way to call `run`. */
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
    this.scheduler = new Scheduler(options.jobAfterMs);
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

  /** Whether the host could ever run the command. It opens nothing, so it is safe for listing tools. */
  supports({ onlyOn = this.host }: Command): boolean {
    return onlyOn === this.host;
  }

  /** Whether the host has the part now. */
  async has(part: Part): Promise<boolean> {
    const workspace = await this.workspace().catch(() => undefined);
    return workspace?.catalog[part] !== undefined;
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

  /** Runs a command after its client's earlier calls. */
  async run(id: string, params: unknown, options: RunOptions = {}): Promise<object> {
    const { title, immediate } = this.command(id);
    const work = (task: Task): Promise<object> => this.execute(id, params, task, options);
    if (immediate) return await work({ ...UNWATCHED, signal: options.signal ?? UNWATCHED.signal });
    return await this.scheduler.perform(title, options, work);
  }

  /** Runs a command now, for a caller that is already at the head of its queue. */
  async execute(id: string, params: unknown, task: Task, options: RunOptions): Promise<object> {
    const command = this.command(id);
    const args = parseArguments(id, paramsSchema(command), params);
    const workspace = await this.workspace();
    const { catalog } = workspace;
    const dryRun = args.dryRun === true;
    const reason = this.#whyDisabled(command, workspace, dryRun);
    if (reason) throw new Error(reason);

    const targets = args as Targets;
    if (command.targets) Object.assign(args, await resolveTargets(catalog, command.targets, targets));
    const author = { actor: options.actor ?? "agent", client: options.clientName };
    const context = { ...workspace, ...author, jobs: this.scheduler.jobs, task, dryRun };
    if (command.effect === "write" && hasParts(catalog, "writer")) {
      Object.assign(context, writesFor({ ...context, catalog }));
    }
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
    if (!workspace) return;
    await closeCatalog(workspace.catalog);
    await workspace.darkroom.close();
  }

  #whyDisabled({ needs, effect, unavailable }: Command, { catalog }: Workspace, dryRun = false): string | undefined {
    const readOnly = effect === "write" && !dryRun ? catalog.writer?.whyReadOnly?.() : undefined;
    return this.closedBecause() ?? whyLacking(catalog, needs) ?? readOnly ?? unavailable?.();
  }
}

/** A photo that is already selected leaves the selection as it is. */
async function makeActive({ catalog }: Workspace, id: number): Promise<void> {
  const filmstrip = requirePart(catalog, "filmstrip");
  const { selection, active } = await filmstrip.state();
  if (active !== id) await filmstrip.select(selection.includes(id) ? selection : [id], id);
}
