import { existsSync } from "node:fs";
import type { BridgeState } from "../../bridge/link/bridge_state.ts";
import type { Host } from "../../engine/catalog/catalog.ts";
import { VERSION } from "../../engine/version.ts";
import { DEFAULT_PORTS } from "../http/run_file.ts";
import { BRIDGE_LINKS, checkBridge } from "./doctor/bridge_links.ts";
import { checkClients, clientListings, type Listing, usesLibrary } from "./doctor/client_link.ts";
import { type Finding, skipped } from "./doctor/finding.ts";
import { checkExecutable, checkModels, checkPlugin } from "./doctor/installed_links.ts";
import { type Computer, pluginFolder, thisComputer } from "./setup/computer.ts";

interface DoctorOptions {
  json?: boolean;
  modules?: string;
  port?: number;
}

/** Made to be shared: it has no token, nothing of another server's settings, and `~` for the user's folder. */
interface Report {
  ok: boolean;
  version: string;
  system: string;
  host: Host;
  links: ({ link: string } & Finding)[];
  summary: string;
  /** For the first broken link. */
  fix?: string;
}

export async function doctor(options: DoctorOptions): Promise<number> {
  const report = await diagnose(thisComputer(), options);
  console.log(options.json ? JSON.stringify(report, null, 2) : asText(report));
  return report.ok ? 0 : 1;
}

export async function diagnose(computer: Computer, { modules, port }: DoctorOptions): Promise<Report> {
  const listings = clientListings(computer);
  const folder = pluginFolder(computer, modules);
  const bridge = folder && (existsSync(folder) || !listings.some(usesLibrary))
    ? await checkBridge(computer.home, port ?? DEFAULT_PORTS.lightroom)
    : undefined;
  const unchecked = skipped(bridge ? "Needs the links above" : "Only for Lightroom");
  const setup = bridge ? "lighthand setup" : "lighthand setup --library DIR";
  const findings: [string, Finding][] = [
    ["executable", checkExecutable(computer)],
    ["plug-in", bridge ? await checkPlugin(computer, folder!, bridge.state?.versions.plugin) : unchecked],
    ...BRIDGE_LINKS.map((link): [string, Finding] => [link, bridge?.findings[link] ?? unchecked]),
    ["clients", checkClients(computer, listings, setup, bridge?.state)],
    ["models", await checkModels(computer)],
  ];
  const links = findings.map(([link, finding]) => ({ link, ...withoutUser(finding, computer.userFolder) }));
  const first = links.find((link) => link.state === "broken");
  return {
    ok: !first,
    version: VERSION,
    system: `${computer.os} ${Deno.build.arch}`,
    host: bridge ? "lightroom" : "library",
    links,
    summary: first
      ? `The first broken link is "${first.link}". ${first.says}`
      : allSound(bridge?.state, listings, setup),
    fix: first?.fix,
  };
}

/** Only Lightroom's server knows whether a client has called. */
function allSound(state: BridgeState | undefined, listings: Listing[], setup: string): string {
  const registered = listings.some(({ entry }) => entry);
  if (state ? state.lastAgentCall : registered) return "Lighthand's side works.";
  const next = registered ? "Restart yours, and ask it about your photos." : `\`${setup}\` registers one.`;
  const lacking = state ? "has called since the server started" : "is registered";
  return `Lighthand's side works, and no client ${lacking}. ${next}`;
}

function withoutUser(finding: Finding, userFolder: string): Finding {
  const shorten = (text: string): string => userFolder.length > 1 ? text.replaceAll(userFolder, "~") : text;
  const says = shorten(finding.says);
  return finding.state === "broken" ? { ...finding, says, fix: shorten(finding.fix) } : { ...finding, says };
}

function asText({ links, summary, fix }: Report): string {
  const rows = links.map(({ link, state, says }) => `${state.padEnd(9)}${link.padEnd(14)}${says}`);
  return [...rows, "", summary, ...fix ? [`Fix: ${fix}`] : []].join("\n");
}
