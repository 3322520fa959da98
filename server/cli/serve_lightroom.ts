import { Bridge } from "../../bridge/link/bridge.ts";
import { LightroomCatalog } from "../../bridge/lightroom_catalog.ts";
import { log } from "../../bridge/link/logs.ts";
import { pluginRoutes } from "../../bridge/link/routes.ts";
import { bridgeTiming } from "../../bridge/link/timing.ts";
import { withJournal } from "../../engine/catalog/editor.ts";
import { Darkroom } from "../../engine/develop/darkroom.ts";
import { lighthandHome } from "../../engine/home.ts";
import type { Workspace } from "../../engine/runtime/context.ts";
import { CommandRunner } from "../../engine/runtime/runner.ts";
import { mcpRoute } from "../http/mcp_route.ts";
import { DEFAULT_PORTS } from "../http/run_file.ts";
import { startServer } from "../http/server.ts";
import { CommandTools } from "../mcp/command_tools.ts";
import { allCommands } from "./all_commands.ts";
import { onStopSignal } from "./signals.ts";

/** Code runs at full speed only after it has run a few times. */
const WARM_UP_ROUNDS = 8;

/** The server that the plug-in starts. It runs until it is told to stop, or has long been without a plug-in. */
export async function serveLightroom({ port = DEFAULT_PORTS.lightroom }: { port?: number }): Promise<number> {
  const home = lighthandHome();
  const bridge = new Bridge(home, bridgeTiming());
  const darkroom = new Darkroom({ home });
  let catalog: LightroomCatalog | undefined;
  const openCatalog = (): LightroomCatalog => catalog ??= new LightroomCatalog(bridge, server.port, darkroom);
  const open = (): Workspace => ({ catalog: openCatalog(), darkroom, home });
  const runner: CommandRunner = new CommandRunner({
    host: "lightroom",
    commands: allCommands(),
    open: () => Promise.try(open),
    closedBecause: () => bridge.closedBecause(),
  });
  const server = startServer({
    port,
    home,
    runner,
    door: {
      routes: pluginRoutes(bridge),
      acceptsToken: (token) => bridge.token.accepts(token),
      onAgent: () => bridge.noteAgentCall(),
    },
  });
  bridge.open(server.port);
  log(`Waiting for Lightroom on ${server.origin}.`);
  bridge.onReady = () => Promise.try(() => getReady(runner, openCatalog())).catch((error) => log(error.message));

  await Promise.race([bridge.abandoned, new Promise<void>(onStopSignal)]);
  runner.scheduler.cancelAll();
  bridge.close();
  await server.close();
  await runner.close();
  return 0;
}

/** Settles any write whose outcome was lost. Then, until an agent sends a command, warms the path that it will take. */
async function getReady(runner: CommandRunner, catalog: LightroomCatalog): Promise<void> {
  await withJournal(catalog, () => {});
  const mcp = mcpRoute(new CommandTools(runner));
  for (let round = 0; round < WARM_UP_ROUNDS && !catalog.used; round++) {
    await catalog.warmUp();
    // The search is refused for its limit, so it makes no set.
    await callUnseen(mcp.fetch, "find_photos_in_catalog", { filter: { ratingMin: 1 }, limit: -1 });
    await callUnseen(mcp.fetch, "get_job", {});
  }
  await mcp.close();
}

/** Not by way of the port, where it would count as an agent's call. */
async function callUnseen(fetch: (request: Request) => Promise<Response>, name: string, args: object): Promise<void> {
  const headers = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
  await (await fetch(new Request("http://127.0.0.1/mcp", { method: "POST", headers, body }))).text();
}
