// The time for each further photo of an export, with neither program's start-up counted.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/scratch.ts";
import { SHARED } from "../support/shared.ts";
import { deliver, freshCopies, importEdited, JPEG, RAW, serve } from "./develop.ts";
import { darktable } from "./develop_peers.ts";
import { median, type Row, timeOnce } from "./timing.ts";

const RUNS = Number(Deno.env.get("BENCH_RUNS") ?? 3);
const RAWS = {
  "8 MP CR2": RAW,
  "12 MP DNG": join(SHARED, "samples/raw/gopro-hero7-wide.dng"),
  "18 MP ARW": join(SHARED, "samples/raw/sony-a7r3-blue-light.arw"),
};
/** A raw's defaults switched off, which leaves the work that darktable does. */
const BARE = { "detail.sharpenAmount": 0, "detail.nrColor": 0, "optics.lateralCA": 0, "optics.lensProfile": 0 };
/** Its defaults, with distortion corrected whether or not the camera would. */
const FINISHED = { "optics.lensProfile": 1 };

/** The time for six photos less that for one, over five. `prepare` returns the work to time, for a folder. */
async function further(folders: () => string[], prepare: (folder: string) => Promise<() => Promise<unknown>>) {
  const times = [];
  for (const folder of folders()) times.push(await timeOnce(await prepare(folder)));
  return (times[1] - times[0]) / 5;
}

export async function* measure(): AsyncGenerator<Row> {
  const jobs = [
    ...Object.entries(RAWS).flatMap(([name, path]) => [
      { name, path, size: 0, edits: [["reference edit", BARE, 0.4], ["finished", FINISHED, 0.5]] },
      { name, path, size: 2048, edits: [["reference edit", BARE, 0.35], ["finished", FINISHED, 0.5]] },
    ]),
    { name: "22 MP JPEG", path: JPEG, size: 0, edits: [["reference edit", {}, 0.4]] },
  ];
  const only = Deno.env.get("BENCH_ONLY") ?? "";
  for (const { name, path, size, edits } of jobs.filter((it) => existsSync(it.path) && it.name.includes(only))) {
    using scratch = scratchFolder();
    await using agent = await serve(scratch.path);
    const folders = () => [1, 6].map((count) => freshCopies(scratch.path, [path], count));
    const ours = (values: object) => async (folder: string) => {
      const ids = await importEdited(agent, folder, values);
      return () => deliver(agent, scratch.path, ids, size);
    };
    const theirs = (folder: string) => Promise.resolve(() => darktable(scratch.path, folder, size || undefined));
    const contestants = [theirs, ...edits.map(([, values]) => ours(values))];
    await further(folders, contestants.at(-1));
    const times = contestants.map(() => []);
    for (let run = 0; run < RUNS; run++) {
      for (const [index, prepare] of contestants.entries()) times[index].push(await further(folders, prepare));
    }
    for (const [index, [edit, , target]] of edits.entries()) {
      const job = `${name}, ${edit}, ${size ? `${size} px` : "full size"}`;
      yield { job, ours: median(times[index + 1]), theirs: median(times[0]), against: "darktable-cli", target };
    }
  }
}
