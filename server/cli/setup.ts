import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { acceptWarning, isWarningAccepted, WARNING_TEXT } from "../../bridge/link/warning.ts";
import { userPath } from "../../engine/home.ts";
import { DEFAULT_PORTS } from "../http/run_file.ts";
import { type Client, clientNamed, CLIENTS } from "./setup/clients.ts";
import { type Computer, pluginFolder, thisComputer } from "./setup/computer.ts";
import { isFree, lightroomServers, otherVersion, portTaken } from "./setup/obstacles.ts";
import { type Change, entryFor, type Plan, planClients, planDeletion, planProgram } from "./setup/plan.ts";
import { pluginCopy, programCopy, programFolder } from "./setup/program.ts";
import { snippet } from "./setup/settings_file.ts";
import { UsageError } from "./usage.ts";

interface SetupOptions {
  yes?: boolean;
  print?: boolean;
  remove?: boolean;
  library?: string;
  modules?: string;
  port?: number;
}

interface Terminal {
  say(text: string): void;
  result(text: string): void;
  ask(question: string): boolean;
}

const TERMINAL: Terminal = {
  say: (text) => console.error(text),
  result: (text) => console.log(text),
  ask(question): boolean {
    if (Deno.stdin.isTerminal() && Deno.stdout.isTerminal()) return confirm(question);
    throw new UsageError("There is no terminal to ask in, so nothing was changed. Add --yes to agree.");
  },
};

const NO_LIGHTROOM =
  "Lightroom Classic has not been used in this account yet; the cloud Lightroom takes no plug-ins. " +
  "To work without it: lighthand setup --library ~/Pictures/Lighthand";

/** A plan, and what to say around it. */
interface Proposal extends Plan {
  warning?: string;
  /** What to paste into a client's settings. */
  snippet?: string;
  /** Said when the changes are made. */
  next: string;
  /** Said in any case. */
  notes: string[];
}

/** Installs or removes Lighthand, for one client or for all that are found. Gives the exit status. */
export function setup(
  clientName: string | undefined,
  options: SetupOptions,
  computer: Computer = thisComputer(),
  { say, result, ask }: Terminal = TERMINAL,
): number {
  if (computer.env.SUDO_USER && Deno.uid() === 0) {
    throw new UsageError("Run setup without sudo: your clients could not read settings that belong to root.");
  }
  const client = clientName === undefined ? undefined : clientNamed(clientName);
  const proposal = options.remove ? removal(computer, client, options) : installation(computer, client, options);
  const { changes, refusals } = proposal;

  if (changes.length === 0) say("There is nothing to change.");
  else {
    if (proposal.warning) say(`${proposal.warning}\n`);
    say(`Setup will:\n${changes.map(({ title, path }) => `  ${title}\n    ${path}`).join("\n")}\n`);
  }
  let succeeded = true;
  if (changes.length > 0 && !options.print) {
    if (!options.yes && !ask(proposal.warning ? "Accept the warning and go on?" : "Go on?")) {
      say("Nothing was changed.");
      return 1;
    }
    succeeded = applyAll(changes, say);
    if (succeeded) say(`\n${proposal.next}`);
  }
  for (const text of [...refusals, ...proposal.notes]) say(`\n${text}`);
  if (options.print && proposal.snippet) {
    say("\nNothing was changed. Once setup has run, this entry connects a client:");
    result(proposal.snippet);
  }
  return succeeded && refusals.length === 0 ? 0 : 1;
}

function installation(computer: Computer, only: Client | undefined, options: SetupOptions): Proposal {
  const library = options.library === undefined ? undefined : libraryFolder(options.library);
  const plugin = library ? undefined : pluginFolder(computer, options.modules);
  if (!library && !plugin) {
    throw new UsageError(
      "Lightroom Classic runs on macOS and Windows only. Here, an agent can use a library of Lighthand's own: " +
        "lighthand setup --library ~/Pictures/Lighthand",
    );
  }
  if (only && only.files(computer).length === 0 && !options.print) {
    throw new Error(
      `${only.name} was not found, so nothing was changed. Install it, open it once, and run setup again.`,
    );
  }
  const copy = plugin ? pluginCopy(computer, plugin) : programCopy(computer, programFolder(computer));
  // The full list of tools would cost every conversation about 30,000 tokens.
  const launch = [...copy.command, "mcp", ...library ? ["--library", library] : ["--connect"], "--compact"];
  const registering = planClients(computer, only ? [only] : CLIENTS, launch);
  const accepting: Change[] = plugin && !isWarningAccepted(computer.home)
    ? [{ title: "Record that you accept the warning", path: computer.home, apply: () => acceptWarning(computer.home) }]
    : [];
  const pasted = only ?? CLIENTS[0];
  const noClient = `No MCP client was found. Install one of ${CLIENTS.map(({ name }) => name).join(", ")}, open it ` +
    "once, and run setup again. For any other, add --print to see what to paste into its settings.";
  return {
    changes: [...planProgram(computer, copy), ...accepting, ...registering.changes],
    refusals: registering.refusals,
    warning: WARNING_TEXT,
    snippet: snippet(pasted, entryFor(computer, pasted, launch)),
    next: plugin
      ? 'Restart Lightroom Classic and your MCP client, then ask: "What is in my Lightroom catalog?" If that fails, ' +
        "`lighthand doctor` says why."
      : "Restart your MCP client, then ask it to import a folder of photos. One client at a time can use the library.",
    notes: [
      ...only || CLIENTS.some((client) => client.files(computer).length > 0) ? [] : [noClient],
      ...plugin && options.modules === undefined && !existsSync(join(plugin, "..", "..")) ? [NO_LIGHTROOM] : [],
      ...plugin ? obstacles(computer, options.port ?? DEFAULT_PORTS.lightroom) : [],
    ],
  };
}

function removal(computer: Computer, only: Client | undefined, { modules }: SetupOptions): Proposal {
  const { changes, refusals } = planClients(computer, only ? [only] : CLIENTS);
  if (only) return { changes, refusals, next: `Restart ${only.name}.`, notes: [] };
  changes.push(
    ...planDeletion("Delete the Lightroom plug-in", pluginFolder(computer, modules)),
    ...planDeletion("Delete the copy of Lighthand", programFolder(computer)),
  );
  const next = "Restart your MCP clients, and Lightroom if it is open. Your photos and libraries are untouched. " +
    `The undo history, presets and models stay in ${computer.home}.`;
  return { changes, refusals, next, notes: [] };
}

function libraryFolder(given: string): string {
  const path = userPath(given);
  if (!existsSync(path) || statSync(path).isDirectory()) return path;
  throw new UsageError(`${path} is a file. --library takes a folder, which is made if it is new.`);
}

function obstacles({ home }: Computer, port: number): string[] {
  const servers = lightroomServers(home);
  const found = servers.length > 0 || isFree(port)
    ? servers.flatMap((run) => otherVersion(run) ?? [])
    : [portTaken(port)];
  return found.map(({ says, fix }) => `${says} ${fix}`);
}

function applyAll(changes: Change[], say: Terminal["say"]): boolean {
  let succeeded = true;
  for (const { title, path, essential, apply } of changes) {
    try {
      const backup = apply();
      say(`Done: ${title}.${backup ? ` The settings as they were: ${backup}` : ""}`);
    } catch (error) {
      say(
        `Failed: ${title}. ${(error as Error).message}\n  See that you may write to ${path} and the folder it is in, ` +
          "and that the disk has room. On Windows, quit Lightroom and your MCP clients. Then run setup again.",
      );
      if (essential) return false;
      succeeded = false;
    }
  }
  return succeeded;
}
