import { hostHeaderValidationResponse, localhostAllowedHostnames } from "@modelcontextprotocol/server";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { newSecret, sameSecret } from "../../bridge/link/secret.ts";
import { MAX_MESSAGE_BYTES } from "../../engine/runtime/bounded_json.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import { VERSION } from "../../engine/version.ts";
import { CommandTools } from "../mcp/command_tools.ts";
import { mcpRoute } from "./mcp_route.ts";
import { relayRoutes } from "./relay_routes.ts";
import { restRoutes } from "./rest_routes.ts";
import { CALLER_PROOF, type RunFile, SERVER_PROOF, writeRunFile } from "./run_file.ts";

/** What differs between the hosts' servers. */
interface Door {
  acceptsToken(token: string): boolean | Promise<boolean>;
  /** `/v1/agent/*`, reached only with the plug-in's secret, except for `GET /v1/agent/bridge`. */
  routes?(request: Request): Response | Promise<Response>;
  /** `/table/*`, which checks its own token. */
  table?: Hono;
  /** Told whenever an agent with the right proof makes a request. */
  onAgent?(): void;
}

interface ServerOptions {
  /** 0 picks a free one. */
  port: number;
  home: string;
  runner: CommandRunner;
  door: Door;
  library?: string;
}

interface RunningServer {
  port: number;
  origin: string;
  /** Drops every connection and removes the run file. The runner stays open. */
  close(): Promise<void>;
}

/** Takes the port, on loopback only, and then writes the run file. */
export function startServer({ port, home, runner, door, library }: ServerOptions): RunningServer {
  const secrets = { plugin: newSecret(), relay: newSecret(), server: newSecret() };
  const tools = new CommandTools(runner, { servesWindow: door.table !== undefined });
  const mcp = mcpRoute(tools);

  const app = new Hono();
  app.onError((error, c) => c.json({ error: error.message }, error instanceof SyntaxError ? 400 : 500));
  app.notFound((c) => c.json({ error: "No such route. GET /v1/openapi.json lists them." }, 404));
  app.use(fromThisComputer);
  const limit = bodyLimit({
    maxSize: MAX_MESSAGE_BYTES,
    onError: (c) => c.json({ error: `A request may have at most ${MAX_MESSAGE_BYTES} bytes.` }, 413),
  });
  if (door.routes) app.all("/v1/agent/*", pluginOnly(secrets), (c) => door.routes!(c.req.raw));
  if (door.table) app.use("/table/*", limit).route("/table", door.table);
  app.use(agentsOnly(secrets, door), limit);
  app.all("/mcp", (c) => mcp.fetch(c.req.raw));
  app.route("/v1/relay", relayRoutes(tools));
  app.route("/v1", restRoutes(runner));

  const stop = new AbortController();
  const server = listen(port, stop.signal, app);
  const { port: taken } = server.addr;
  const removeRunFile = writeRunFile(home, {
    pid: Deno.pid,
    port: taken,
    version: VERSION,
    host: runner.host,
    library,
    secrets,
  });
  return {
    port: taken,
    origin: `http://127.0.0.1:${taken}`,
    async close() {
      removeRunFile();
      await mcp.close();
      stop.abort();
    },
  };
}

function listen(port: number, signal: AbortSignal, app: Hono): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, signal, onListen: () => {} }, (request) => app.fetch(request));
  } catch (cause) {
    if (!(cause instanceof Deno.errors.AddrInUse)) throw cause;
    throw new Error(
      `Another program holds port ${port}. Choose another with --port, or for Lightroom in the Plug-in Manager.`,
      { cause },
    );
  }
}

/** A web page can reach loopback, by DNS rebinding or a plain request. Its Host or its Origin gives it away. */
const fromThisComputer: MiddlewareHandler = async (c, next) => {
  const wrongHost = hostHeaderValidationResponse(c.req.raw, localhostAllowedHostnames());
  if (wrongHost) return wrongHost;
  const origin = c.req.header("Origin");
  const ownPage = c.req.path.startsWith("/table/") && origin === `http://${c.req.header("Host")}`;
  if (origin !== undefined && !ownPage) return c.json({ error: "Requests from web pages are refused." }, 403);
  await next();
  const isSocket = c.res.status === 101;
  if (!isSocket && !c.res.headers.has("Cache-Control")) c.header("Cache-Control", "no-store");
};

function pluginOnly(secrets: RunFile["secrets"]): MiddlewareHandler {
  return async (c, next) => {
    const proven = sameSecret(c.req.header(CALLER_PROOF), secrets.plugin);
    if (!proven && !(c.req.method === "GET" && c.req.path === "/v1/agent/bridge")) {
      return c.json({ error: "reregister" }, 401);
    }
    await next();
    if (proven) c.header(SERVER_PROOF, secrets.server);
  };
}

function agentsOnly(secrets: RunFile["secrets"], door: Door): MiddlewareHandler {
  const hasToken = async (c: Context): Promise<boolean> => {
    const token = /^Bearer +(\S+)$/i.exec(c.req.header("Authorization") ?? "")?.[1];
    return token !== undefined && await door.acceptsToken(token);
  };
  return async (c, next) => {
    const relayed = sameSecret(c.req.header(CALLER_PROOF), secrets.relay);
    if (!relayed && !await hasToken(c)) {
      // Not 401, which sends MCP clients into OAuth discovery.
      const source = door.routes ? "Lightroom's Plug-in Manager shows it" : "`lighthand serve` printed it";
      return c.json({ error: `Send the agent token as "Authorization: Bearer TOKEN". ${source}.` }, 403);
    }
    door.onAgent?.();
    await next();
    if (relayed) c.header(SERVER_PROOF, secrets.server);
  };
}
