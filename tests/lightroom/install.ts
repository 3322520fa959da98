// Lighthand's own plug-in in the simulator: installed as `lighthand setup` would, and set up as a user would.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { WARNING_VERSION } from "../../bridge/link/warning.ts";
import { eventually } from "../support/eventually.ts";
import { lighthandCommand } from "../support/lighthand.ts";
import { PROJECT } from "../support/shared.ts";

export const PLUGIN = join(PROJECT, "plugin", "Lighthand.lrplugin");

export function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** Copies the plug-in into the simulated user's folder, and returns where it is. */
export function install(app, { home, port, readOnly = false, dev = false }) {
  const folder = join(app.folder, "Modules", dev ? "Lighthand.lrdevplugin" : "Lighthand.lrplugin");
  cpSync(PLUGIN, folder, { recursive: true });
  const { command, args } = lighthandCommand([]);
  Deno.writeTextFileSync(join(folder, "server.json"), JSON.stringify({ command: [command, ...args], home }));
  Object.assign(app.prefs, { port, readOnly, developer: dev, warningAccepted: WARNING_VERSION });
  return folder;
}

export async function bridgeState(port) {
  return await (await fetch(`http://127.0.0.1:${port}/v1/agent/bridge`)).json();
}

/** Waits until an agent can connect, and gives what it needs. */
export function connection(app, ms = 60_000) {
  return eventually(async () => {
    const { port, state } = app.prefs;
    if (!state?.startsWith("On")) throw new Error(`The plug-in says: ${state} ${app.crashes.join(" ")}`);
    const { closedBecause } = await bridgeState(port);
    if (closedBecause) throw new Error(closedBecause);
    return { url: `http://127.0.0.1:${port}/mcp`, token: app.passwords.token };
  }, ms);
}
