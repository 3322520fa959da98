// Every command through every interface, on a usual shoot and on one ten times its size. BENCH_ALL=1 shows each, and
// BENCH_ONLY is a pattern for the ways to time beside stdio.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startRig } from "../lightroom/rig.ts";
import { httpAgent, stdioAgent } from "../support/agent.ts";
import { lighthand, serveLibrary } from "../support/lighthand.ts";
import { posting, restCaller } from "../support/rest.ts";
import { scratchFolder } from "../support/scratch.ts";
import { PROJECT } from "../support/shared.ts";
import { median, type Row } from "./timing.ts";
import { tour, writeShoot } from "./tour.ts";

/** The tour needs five real pictures, which 50 photos have. */
const USUAL = Math.max(50, Number(Deno.env.get("COUNT") ?? 300));
const LARGE = 10 * USUAL;
/** From `deno task compile`. */
const EXECUTABLE = join(PROJECT, "dist", "lighthand");
const SHOWN = Deno.env.get("BENCH_ALL") ? Infinity : 2;
const ONLY = new RegExp(Deno.env.get("BENCH_ONLY") ?? "");
/** Below this, one call's time is mostly noise. */
const FLOOR_MS = 10;

const calling = (agent) => (id, params) => agent.run(id, params);

/** Each opens a new catalog, and gives the way to run a command in it. */
const WAYS = {
  "stdio": async ({ stack, library, home }) => calling(stack.use(await stdioAgent(library, { home }))),
  "HTTP": async ({ stack, serve }) => calling(stack.use(await httpAgent(await serve(), true))),
  "the relay": async ({ stack, serve, home }) =>
    await serve() && calling(stack.use(await stdioAgent(["--connect"], { home }))),
  "REST": async ({ serve }) => restCaller(await serve()),
  async "the page's route"({ serve }) {
    const { origin, table } = await serve();
    return posting(`${origin}/table/api/commands/`, { "Lighthand-Table": new URL(table).hash.slice(1) });
  },
  "a new `run --connect` for each": async ({ serve, home }) =>
    await serve() && (async (command, params) => {
      const input = JSON.stringify({ command, params });
      const { lines: [step], stderr } = await lighthand(["run", "--connect", "--script", "-"], { home, input });
      assert(step?.ok, step?.error ?? stderr);
      return step.result;
    }),
  ...existsSync(EXECUTABLE) && {
    "the executable, over stdio": (place) => {
      Deno.env.set("LIGHTHAND_EXECUTABLE", EXECUTABLE);
      return WAYS.stdio(place).finally(() => Deno.env.delete("LIGHTHAND_EXECUTABLE"));
    },
  },
};
const inLightroom = async ({ stack }) => calling(stack.use(await startRig()).agent);

/** Milliseconds by command. One that the tour repeats, such as paging, counts in total. */
async function timeTour(open, shoot, host = "library") {
  await using stack = new AsyncDisposableStack();
  const home = stack.use(scratchFolder()).path;
  const library = ["--library", join(home, "library")];
  const serve = async () => stack.use(await serveLibrary(library, { home }));
  const run = await open({ stack, home, library, serve });
  await run("library.info", {});
  const times = new Map();
  const timed = async (id, params, label = id) => {
    if (LACKED[host].test(label)) return;
    const start = performance.now();
    const result = await run(id, params).catch((cause) => assert.fail(`${label}: ${cause.message}`));
    assert(!result.job && !result.failed?.length, `${label}: ${JSON.stringify(result).slice(0, 600)}`);
    times.set(label, (times.get(label) ?? 0) + performance.now() - start);
    return result;
  };
  await tour(timed, shoot, join(home, "work"));
  return times;
}

const LACKED = {
  library: /^photo\.show/,
  lightroom: /capture times|^spot\.|^library\.backup|^photo\.(stack|rename\w*|relink|remove|restore|\w+Metadata)$/,
};

/** The commands whose time is highest against their time in `base`. */
function worst(times, base, excess = (ours, theirs) => ours / Math.max(theirs, FLOOR_MS)) {
  return [...times].map(([label, ours]) => ({ label, ours, theirs: base.get(label) }))
    .toSorted((a, b) => excess(b.ours, b.theirs) - excess(a.ours, a.theirs)).slice(0, SHOWN);
}

const sum = (times) => [...times.values()].reduce((total, ms) => total + ms);

export async function* measure(): AsyncGenerator<Row> {
  using dir = scratchFolder();
  const shoots = [USUAL, LARGE].map((count) => join(dir.path, `${count}`));
  for (const [at, count] of [USUAL, LARGE].entries()) writeShoot(shoots[at], count);
  const bothSizes = async (
    open,
    host,
  ) => [await timeTour(open, shoots[0], host), await timeTour(open, shoots[1], host)];
  const growth = function* (host, [usual, large]) {
    const against = `${USUAL} photos`;
    const job = `All ${large.size} steps on ${LARGE} photos, ${host}`;
    yield { job, ours: sum(large), theirs: sum(usual), against, target: 10 };
    for (const { label, ...times } of worst(large, usual)) yield { job: `Steepest: ${label}`, ...times, against };
  };

  const { stdio, ...others } = WAYS;
  const direct = await bothSizes(stdio);
  yield* growth("library", direct);
  if (ONLY.test("Lightroom")) yield* growth("simulated Lightroom", await bothSizes(inLightroom, "lightroom"));
  for (const [way, open] of Object.entries(others).filter(([way]) => ONLY.test(way))) {
    for (const [at, times] of (await bothSizes(open)).entries()) {
      const added = median([...times].map(([label, ms]) => ms - direct[at].get(label)));
      const job = `All steps on ${[USUAL, LARGE][at]} photos, through ${way}`;
      const note = `${Math.round(added) + 0} ms added at the median`;
      yield { job, ours: sum(times), theirs: sum(direct[at]), against: "stdio", note };
      if (SHOWN < Infinity) continue;
      for (const { label, ...row } of worst(times, direct[at]).slice(0, 5)) {
        yield { job: label, ...row, against: "stdio" };
      }
    }
  }
}
