import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { BridgeState } from "../../../bridge/link/bridge_state.ts";
import { type Client, CLIENTS } from "../setup/clients.ts";
import { chosenHome, type Computer } from "../setup/computer.ts";
import { readEntry } from "../setup/settings_file.ts";
import { isTable, type Table } from "../setup/settings_format.ts";
import { broken, type Finding, note, ok } from "./finding.ts";

/** What one settings file says of Lighthand. */
export interface Listing {
  client: Client;
  path: string;
  entry?: Table;
  /** Why the file cannot be understood. */
  problem?: string;
}

export function clientListings(computer: Computer): Listing[] {
  return CLIENTS.flatMap((client) =>
    client.files(computer).map((path) => {
      try {
        return { client, path, entry: readEntry(client, path) };
      } catch (error) {
        return { client, path, problem: (error as Error).message };
      }
    })
  );
}

export function usesLibrary({ entry }: Listing): boolean {
  return Array.isArray(entry?.args) && entry.args.includes("--library");
}

/** Having no client is no fault: the user's may be one that setup does not know. `setup` is the command that registers. */
export function checkClients(computer: Computer, listings: Listing[], setup: string, state?: BridgeState): Finding {
  const fault = listings.map((listing) => faultOf(computer, listing, setup)).find(Boolean);
  if (fault) return fault;
  const names = (some: Listing[]): string => [...new Set(some.map(({ client }) => client.name))].join(", ");
  const [listed, unlisted] = [names(listings.filter((it) => it.entry)), names(listings.filter((it) => !it.entry))];
  const says = [
    listed ? `Registered with ${listed}` : "Registered with no client",
    unlisted && `\`${setup}\` would add ${unlisted}`,
    state && (state.lastAgentCall ? `the last call was at ${state.lastAgentCall}` : "no client has called"),
  ].filter(Boolean).join("; ");
  return state?.lastAgentCall || (listed && !state) ? ok(says) : note(says);
}

function faultOf(computer: Computer, { client, path, entry, problem }: Listing, setup: string): Finding | undefined {
  const again = `\`${setup} ${client.id}\`, then restart ${client.name}.`;
  if (problem) return broken(`${path} cannot be used, because ${problem}.`, `Correct that, run ${again}`);
  if (typeof entry?.command !== "string") return undefined;
  if (isAbsolute(entry.command) && !existsSync(entry.command)) {
    return broken(`${client.name} would start ${entry.command}, which is missing.`, `Run ${again}`);
  }
  const home = isTable(entry.env) ? entry.env.LIGHTHAND_HOME : undefined;
  const relays = Array.isArray(entry.args) && entry.args.includes("--connect");
  if (!relays || home === chosenHome(computer) || home === computer.home) return undefined;
  return broken(`${client.name} looks for the server under another LIGHTHAND_HOME.`, `Run ${again}`);
}
