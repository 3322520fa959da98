// What the bridge adds to Lightroom's own work, in the simulator. It says nothing of a real Lightroom's speed.
import { setTimeout as sleep } from "node:timers/promises";
import { startRig } from "../lightroom/rig.ts";
import { median, type Row, timeOnce } from "./timing.ts";

const RUNS = 41;
/** Longer than the server holds a claim after an answer, so that each call must ring. */
const GAP_MS = 70;
const START_MS = 2000;

/** The median time of a call through MCP, and of the plug-in's own work in it: from each command to its answer. */
async function callAndWork({ app }, call) {
  let [worked, since] = [0, 0];
  app.faults.call = (name, [url]) => {
    if (name === "LrApplication.activeCatalog") since ||= performance.now();
    if (name !== "LrHttp.post" || !url.includes("/result")) return;
    worked += performance.now() - since;
    since = 0;
  };
  const [totals, works] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    await sleep(GAP_MS);
    worked = 0;
    totals.push(await timeOnce(() => call(run)));
    works.push(worked);
  }
  app.faults.call = undefined;
  return { added: median(totals.map((total, run) => total - works[run])), work: median(works) };
}

async function sdkCalls({ app }, call) {
  app.calls.clear();
  await call();
  return [...app.calls].filter(([name]) => /^Lr(Catalog|Photo|Keyword)/.test(name)).reduce((sum, [, n]) => sum + n, 0);
}

async function pageOfAll(agent, searchMs, where): Promise<Row> {
  const times = [];
  for (let page = 0; page < 9; page++) {
    await sleep(GAP_MS);
    times.push(await timeOnce(() => agent.tool("get_set", { set: "all", offset: 50 * page })));
  }
  return {
    job: `A page of "all", ${where}`,
    ours: median(times),
    against: "a search's page",
    theirs: searchMs,
    target: 3,
  };
}

export async function* measure(): AsyncGenerator<Row> {
  const reading = new Map();
  for (const [synthetic, doorbell] of [[1000, true], [1000, false], [100_000, true]]) {
    await using rig = await startRig({
      synthetic,
      prepare: (app) => app.faults.socket = doorbell ? undefined : "mute",
    });
    const { agent } = rig;
    const where = `${synthetic.toLocaleString("en")} photos, ${doorbell ? "doorbell" : "long poll"}`;
    const find = () => agent.tool("find_photos_in_catalog", { filter: { ratingMin: 5 } });
    // The server warms up when Lightroom registers. No person asks sooner than this.
    await sleep(START_MS);
    // Warms the client, which is not what is measured.
    for (let run = 0; run < 10; run++) await agent.client.ping();
    const times = [];
    for (let run = 0; run < 14; run++) {
      await sleep(GAP_MS);
      times.push(await timeOnce(find));
    }
    if (doorbell) {
      const job = `First search for five stars, 2 s after a start, ${where}`;
      yield {
        job,
        ours: times[0],
        against: "the tenth (median of 6 to 14)",
        theirs: median(times.slice(5)),
        target: 1,
      };
      await rig.doorbellWorks();
    }

    if (synthetic > 1000) yield await pageOfAll(agent, median(times.slice(5)), where);

    const ids = (await find()).photos.slice(0, 20).map(({ id }) => id);
    const calls = {
      "get_status": () => agent.tool("get_status"),
      "get_develop_settings": () => agent.tool("get_develop_settings", { id: ids[0] }),
      "update_photos": (run) => agent.tool("update_photos", { id: ids[0], title: `Run ${run}` }),
    };
    for (const [name, call] of Object.entries(calls)) {
      const { added, work } = await callAndWork(rig, call);
      yield { job: `Time added to \`${name}\`, ${where}`, ours: added, target: 10, note: `to ${work.toFixed(1)} ms` };
    }
    reading.set(synthetic, await sdkCalls(rig, () => agent.tool("get_photo_details", { ids })));
  }
  const [ours, theirs] = [reading.get(100_000), reading.get(1000)];
  yield { job: "SDK calls to read 20 photos among 100,000", ours, against: "among 1,000", theirs, unit: "", target: 1 };
}
