import { join } from "node:path";
import { type Agent, httpAgent, stdioAgent } from "../support/agent.ts";
import { lighthandCommand, linesOf, serveLibrary } from "../support/lighthand.ts";
import { restCaller } from "../support/rest.ts";
import { scratchFolder } from "../support/scratch.ts";
import { PROJECT } from "../support/shared.ts";
import { median, type Row, sideBySide, timeOnce } from "./timing.ts";

const OPENING = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");

async function timeToToolList({ command, args }: { command: string; args: string[] }, home: string): Promise<number> {
  const start = performance.now();
  const child = new Deno.Command(command, { args, env: { LIGHTHAND_HOME: home }, stdin: "piped", stdout: "piped" })
    .spawn();
  const input = child.stdin.getWriter();
  await input.write(new TextEncoder().encode(OPENING));
  const lines = linesOf(child.stdout);
  await lines.next();
  await lines.next();
  const ms = performance.now() - start;
  await input.close();
  await child.status;
  return ms;
}

/** Start-up, the size of the tool list, and what each way in adds to a call. */
export async function* measure(): AsyncGenerator<Row> {
  using home = scratchFolder();
  const launch = { home: home.path };
  const empty = { command: Deno.execPath(), args: ["run", "-A", join(PROJECT, "tests/bench/empty_server.ts")] };
  const times: number[][] = [[], []];
  for (let run = 0; run < 11; run++) {
    times[0].push(await timeToToolList(lighthandCommand(["mcp", "--demo"]), home.path));
    times[1].push(await timeToToolList(empty, home.path));
  }
  const [ours, theirs] = times.map(median);
  yield { job: "Process start to the answer to `tools/list`", ours, theirs, against: "an empty server", target: 2 };

  await using direct = await stdioAgent(["--demo", "--compact"], launch);
  const bytes = JSON.stringify((await direct.client.listTools()).tools).length;
  yield { job: "The compact tool list", ours: bytes / 1000, unit: "KB", target: 40 };

  await using server = await serveLibrary(["--demo"], launch);
  await using overHttp = await httpAgent(server);
  await using relayed = await stdioAgent(["--connect"], launch);
  const rest = restCaller(server);
  const through = (agent: Agent) => (id: string, params: object) => agent.run(id, params);
  const ways = { "stdio": through(direct), "HTTP": through(overHttp), "the relay": through(relayed), "REST": rest };
  let turn = 0;
  const jobs = {
    "Rate a photo": (run: typeof rest) => run("photo.rate", { id: 1, rating: ++turn % 5 + 1 }),
    "Change a slider and get the picture": async (run: typeof rest) => {
      await run("develop.set", { id: 1, values: { "light.exposure": ++turn % 97 / 100 } });
      await run("photo.render", { id: 1, format: "jpeg" });
    },
  };
  for (const [job, work] of Object.entries(jobs)) {
    for (const run of Object.values(ways)) await timeOnce(() => work(run));
    const [stdio, ...others] = await sideBySide(41, ...Object.values(ways).map((run) => () => work(run)));
    for (const [index, ours] of others.entries()) {
      yield { job: `${job}, through ${Object.keys(ways)[index + 1]}`, ours, theirs: stdio, against: "stdio" };
    }
  }
}
