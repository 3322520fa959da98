import { basename, join } from "node:path";
import { CONTROLS } from "../../engine/develop/controls.ts";
import { Darkroom } from "../../engine/develop/darkroom.ts";
import { checkOutput } from "../../engine/develop/output_options.ts";
import { type Agent, stdioAgent } from "../support/agent.ts";
import { lighthand } from "../support/lighthand.ts";
import { scratchFolder } from "../support/scratch.ts";
import { sharedPhoto } from "../support/shared.ts";
import { companionsOf } from "../engine/develop/companions.ts";
import { darktable, memoryOf, rawtherapee } from "./develop_peers.ts";
import { median, type Row, sideBySide, timeOnce } from "./timing.ts";

export const JPEG = Deno.env.get("BENCH_JPEG") ?? sharedPhoto("camera/canon-5d3-22mp.jpg");
/** From Debian's rawtran-doc. */
export const RAW = Deno.env.get("BENCH_RAW") ?? "/usr/share/doc/rawtran/IMG_5952.CR2";
const EDIT = {
  "light.exposure": 0.5,
  "light.contrast": 15,
  "light.highlights": -40,
  "light.shadows": 30,
  "color.vibrance": 20,
  "effects.clarity": 20,
};
const CAMERA_JPEGS = [...Deno.readDirSync(sharedPhoto("camera"))].map(({ name }) => sharedPhoto(`camera/${name}`))
  .filter((path) => !path.includes("small")).sort();
const RUNS = 3;

let copies = 0;

/** A folder of copies that no cache has seen, and that an import does not take for duplicates. */
export function freshCopies(scratch: string, sources: string[], count: number): string {
  const folder = join(scratch, `photos-${copies}`);
  Deno.mkdirSync(folder);
  for (let i = 0; i < count; i++) {
    const path = join(folder, `${i}-${basename(sources[i % sources.length])}`);
    Deno.writeFileSync(path, Deno.readFileSync(sources[i % sources.length]));
    Deno.writeFileSync(path, new Uint8Array(++copies), { append: true });
  }
  return folder;
}

export async function importEdited(agent: Agent, path: string, more = {}): Promise<number[]> {
  const { set } = await agent.tool("import", { paths: [path] });
  await agent.tool("set_develop", { set, values: { ...EDIT, ...more } });
  return (await agent.tool("get_set", { set })).photos.map(({ id }: { id: number }) => id);
}

export const serve = (scratch: string) =>
  stdioAgent(["--library", join(scratch, `library-${copies++}`)], { home: scratch });
const look = (agent: Agent, id: number) => agent.image("render_preview", { id });

export async function deliver(agent: Agent, scratch: string, ids: number[], longEdge: number): Promise<void> {
  const { files } = await agent.tool("export", { ids, dir: join(scratch, "out"), longEdge, conflict: "overwrite" });
  if (files.length !== ids.length) throw new Error("An export failed.");
}

async function slide(agent: Agent, id: number, values: Record<string, number>): Promise<void> {
  await agent.tool("set_develop", { id, values });
  await look(agent, id);
}

async function slideExposure(agent: Agent, id: number, times: number): Promise<number> {
  return (await sideBySide(times, (run) => slide(agent, id, { "light.exposure": 0.2 + run % 60 / 100 })))[0];
}

function beside(job: string, target: number, [ours, theirs, other]: number[]): Row {
  return { job, ours, theirs, target, against: "darktable-cli", note: `RawTherapee ${Math.round(other)} ms` };
}

async function* peers(scratch: string): AsyncGenerator<Row> {
  await darktable(scratch, JPEG, 1024);
  await using agent = await serve(scratch);
  for (const [kind, source] of [["JPEG", JPEG], ["raw", RAW]]) {
    const [spare, ...ids] = await importEdited(agent, freshCopies(scratch, [source], RUNS + 1));
    await look(agent, spare);
    const against = async (ours: (run: number) => unknown, size?: number) => [
      ...await sideBySide(RUNS, ours, () => darktable(scratch, source, size)),
      await timeOnce(() => rawtherapee(scratch, source, size)),
    ];
    const first = await against((run) => look(agent, ids[run]), 1024);
    yield beside(
      `Change a slider and get the 1024 px picture, ${kind}`,
      0.05,
      first.with(0, await slideExposure(agent, spare, 31)),
    );
    yield beside(`First 1024 px picture, ${kind}`, kind === "raw" ? 0.5 : 0.2, first);
  }
  const folder = freshCopies(scratch, CAMERA_JPEGS, 20);
  const ids = await importEdited(agent, folder);
  // RawTherapee needs minutes for all of them, so it gets a fifth.
  const fifth = freshCopies(scratch, CAMERA_JPEGS, 4);
  const batch = [
    () => deliver(agent, scratch, ids, 2048),
    () => darktable(scratch, folder, 2048),
    () => rawtherapee(scratch, fifth, 2048),
  ];
  const times = await sideBySide(1, ...batch);
  yield { ...beside("Export 20 photos at 2048 px", 0.5, times), note: `RawTherapee ${Math.round(times[2])} ms for 4` };
}

async function* coldStart(scratch: string): AsyncGenerator<Row> {
  const sets = Object.entries(EDIT).flatMap(([id, value]) => ["--set", `${id}=${value}`]);
  const render = async () => {
    const { code, stderr } = await lighthand([
      "render",
      JPEG,
      "-o",
      join(scratch, "cold.jpg"),
      "--size",
      "1024",
      ...sets,
    ], { home: scratch });
    if (code !== 0) throw new Error(stderr);
  };
  const times = await sideBySide(5, render, () => darktable(scratch, JPEG, 1024));
  times.push(await timeOnce(() => rawtherapee(scratch, JPEG, 1024)));
  yield beside("`lighthand render` at 1024 px, from a cold start", 1, times);
}

async function* interactive(scratch: string): AsyncGenerator<Row> {
  await using agent = await serve(scratch);
  const [id] = await importEdited(agent, JPEG);
  const slider = await slideExposure(agent, id, 1000);
  const halfway = memoryOf(agent.pid!, "VmRSS");
  await slideExposure(agent, id, 1000);
  yield {
    job: "Memory after 2,000 renders",
    ours: memoryOf(agent.pid!, "VmRSS"),
    theirs: halfway,
    against: "after 1,000",
    unit: "MB",
    target: 1.1,
  };

  await agent.run("develop.reset", { id });
  const exposure = await slideExposure(agent, id, 15);
  const slowest = new Map<string, { id: string; time: number }>();
  for (const control of CONTROLS.filter((it) => it.default !== null && !it.isSwitch)) {
    await agent.run("develop.reset", { id });
    await agent.tool("set_develop", { id, settings: { "light.exposure": 0, ...companionsOf(control.id) } });
    const times = [];
    for (const share of [0.5, 0.55, 0.6]) {
      const value = control.default! + share * (control.max - control.default!);
      times.push(await timeOnce(() => slide(agent, id, { [control.id]: value })));
    }
    if (median(times) > (slowest.get(control.section)?.time ?? 0)) {
      slowest.set(control.section, { id: control.id, time: median(times) });
    }
  }
  for (const [section, { id, time }] of slowest) {
    yield {
      job: `Slowest \`${section}\` control alone`,
      note: id,
      ours: time,
      theirs: exposure,
      against: "exposure alone",
      target: 5,
    };
  }

  const ids = await importEdited(agent, freshCopies(scratch, CAMERA_JPEGS, 30));
  const sheet = () => agent.image("contact_sheet", { ids });
  yield { job: "Contact sheet of 30 photos, first time", ours: await timeOnce(sheet) };
  const [again] = await sideBySide(5, sheet);
  yield {
    job: "Contact sheet of 30 photos, again",
    ours: again,
    theirs: slider,
    against: "one slider change",
    target: 3,
  };
}

/** A new server's peak memory, once it has exported one photo at full size. */
async function exportPeak(scratch: string, path: string): Promise<{ time: number; peak: number }> {
  await using agent = await serve(scratch);
  const ids = await importEdited(agent, path);
  return { time: await timeOnce(() => deliver(agent, scratch, ids, 0)), peak: memoryOf(agent.pid!, "VmHWM") };
}

async function* memory(scratch: string): AsyncGenerator<Row> {
  const [{ peak: ours }, theirs] = [await exportPeak(scratch, JPEG), await darktable(scratch, JPEG)];
  yield {
    job: "Peak memory of a full-size JPEG export",
    ours,
    theirs,
    against: "darktable-cli",
    unit: "MB",
    target: 0.5,
  };
  const [darkroom, huge] = [new Darkroom(), join(scratch, "huge.jpg")];
  const { bytes } = await darkroom.export(
    { path: JPEG, settings: {} },
    checkOutput({ megapixels: 100, dontEnlarge: false }),
  );
  darkroom.close();
  Deno.writeFileSync(huge, bytes);
  const { time, peak } = await exportPeak(scratch, huge);
  yield {
    job: "Peak memory of a 100 MP export",
    note: `${(time / 1000).toFixed(1)} s`,
    ours: peak,
    unit: "MB",
    target: 1024,
  };
}

export const PARTS = { peers, coldStart, interactive, memory };

export async function* measure(): AsyncGenerator<Row> {
  using scratch = scratchFolder();
  for (const part of Object.values(PARTS)) yield* part(scratch.path);
}
