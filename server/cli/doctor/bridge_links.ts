// The links between Lightroom and its server, which exist only while they run.
import { join } from "node:path";
import type { BridgeState } from "../../../bridge/link/bridge_state.ts";
import { sameSecret } from "../../../bridge/link/secret.ts";
import { CALLER_PROOF, type RunFile, SERVER_PROOF } from "../../http/run_file.ts";
import { isFree, lightroomServers, otherVersion, portTaken } from "../setup/obstacles.ts";
import { broken, type Finding, note, ok, skipped } from "./finding.ts";

export const BRIDGE_LINKS = ["server", "port", "registration", "doorbell", "permissions"] as const;
type BridgeFindings = Partial<Record<typeof BRIDGE_LINKS[number], Finding>>;

const ANSWER_MS = 3000;
const OPEN_LIGHTROOM = "Open Lightroom Classic and click in its window. Under File > Plug-in Manager, Lighthand must " +
  "be enabled and turned on, and its panel says what it is waiting for.";

/** Goes as far along the chain as it holds. `state` is the server's, if one answered. */
export async function checkBridge(
  home: string,
  port: number,
): Promise<{ findings: BridgeFindings; state?: BridgeState }> {
  const servers = lightroomServers(home);
  const run = servers.find((server) => server.port === port) ?? servers.at(0);
  const taken = (held: number): { findings: BridgeFindings } => ({
    findings: { server: skipped("It cannot start without its port"), port: { state: "broken", ...portTaken(held) } },
  });
  const logs = `The logs are in ${join(home, "logs")}.`;
  if (!run) {
    if (!isFree(port)) return taken(port);
    return {
      findings: { server: broken("It is not running.", `${OPEN_LIGHTROOM} ${logs}`), port: ok(`${port} is free`) },
    };
  }
  const outdated = otherVersion(run);
  if (outdated) return { findings: { server: { state: "broken", ...outdated } } };
  const state = await stateOf(run);
  if (state === "stranger") return taken(run.port);
  if (state === "silent") {
    const fix = `If process ${run.pid} is Lighthand, end it, and the plug-in starts a new server. ${logs}`;
    return { findings: { server: broken(`Nothing answers on port ${run.port}.`, fix) } };
  }
  const server = ok(`${run.version}, process ${run.pid}`);
  return { state, findings: { server, port: ok(`${run.port} is ours`), ...pluginFindings(state) } };
}

/** Asks as the plug-in does, so that the server proves itself and does not count this as a client's call. */
async function stateOf({ port, secrets }: RunFile): Promise<BridgeState | "stranger" | "silent"> {
  try {
    const response = await fetch(`http://127.0.0.1:${port}/v1/agent/bridge`, {
      headers: { [CALLER_PROOF]: secrets.plugin },
      redirect: "manual",
      signal: AbortSignal.timeout(ANSWER_MS),
    });
    if (sameSecret(response.headers.get(SERVER_PROOF), secrets.server)) return await response.json();
    await response.body?.cancel();
    return "stranger";
  } catch {
    return "silent";
  }
}

function pluginFindings({ permissions, closedBecause, doorbell, versions, busy }: BridgeState): BridgeFindings {
  if (!permissions) {
    const differs = (versions.plugin ?? versions.server) !== versions.server;
    return { registration: broken("The plug-in is not registered.", differs ? closedBecause! : OPEN_LIGHTROOM) };
  }
  const working = busy ? `, busy with "${busy.with}" for ${busy.seconds} s` : "";
  return {
    registration: permissions.warningAccepted && closedBecause
      ? broken("Lightroom has registered, but is not ready.", closedBecause)
      : ok(`Lightroom ${versions.lightroom}${working}`),
    doorbell: doorbell ? ok("The plug-in hears it") : note("Not heard; commands go by long poll, which works too"),
    permissions: permissionsFinding(permissions),
  };
}

function permissionsFinding({ warningAccepted, readOnly, developer }: Required<BridgeState>["permissions"]): Finding {
  if (!warningAccepted) {
    const fix = "Run `lighthand setup`, or accept it in Lightroom's Plug-in Manager.";
    return broken("The warning about agents has not been accepted.", fix);
  }
  if (readOnly) return note("Read-only: an agent can look but not change. The switch is in the Plug-in Manager");
  return ok(`An agent may read and change${developer ? ", and run Lua" : ""}`);
}
