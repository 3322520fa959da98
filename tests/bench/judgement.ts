// How well photos are levelled and their faces are culled, and how culling's time grows with the shoot.
import { Darkroom } from "../../engine/develop/darkroom.ts";
import { loadScene, writeFrame } from "../engine/index/frames.ts";
import { indexedLibrary } from "../engine/index/indexed_library.ts";
import { findInterest } from "../../engine/vision/find_interest.ts";
import { headOf } from "../../engine/vision/interest.ts";
import { photoPaths } from "./photo_set.ts";
import { seeded } from "../support/seeded.ts";
import { type Row, timeOnce } from "./timing.ts";

/** A photo's true level is not known, so each is turned by a known angle and must come back to where it was. */
async function* levelling(paths: string[]): AsyncGenerator<Row> {
  const [darkroom, random] = [new Darkroom(), seeded(5)];
  const errors = [];
  for (const path of paths) {
    const angle = (random() < 0.5 ? -1 : 1) * (1 + 4 * random());
    const { tilt: before } = await darkroom.perspective({ path, settings: {} });
    if (before === undefined) continue;
    const { tilt: after } = await darkroom.perspective({ path, settings: { "crop.angle": angle } });
    if (after !== undefined) errors.push(Math.abs(after + angle - before));
  }
  darkroom.close();
  const note = `${errors.length} of ${paths.length} photos have clear lines`;
  yield {
    job: "Error of levelling, at the median",
    ours: errors.sort((a, b) => a - b)[errors.length >> 1],
    unit: "°",
    target: 0.5,
    note,
  };
  yield {
    job: "Levelled to within 0.5°",
    ours: 100 * errors.filter((it) => it <= 0.5).length / errors.length,
    unit: "%",
  };
}

/** Each photo with faces becomes two frames: one blurred on the heads, and one blurred everywhere else. */
async function* missedFocus(paths: string[]): AsyncGenerator<Row> {
  await using lib = await indexedLibrary();
  let bursts = 0;
  for (const path of paths) {
    const scene = await loadScene(path);
    // The frames are cut from the middle 92% of the scene.
    const inFrame = (edge: number) => Math.min(1, Math.max(0, (edge - 0.04) / 0.92));
    const heads = (await findInterest(scene)).faces.map((face) => headOf(face).map(inFrame));
    if (heads.length === 0) continue;
    const time = 1000 * bursts++;
    await writeFrame(lib.at(`in/${time}-missed.jpg`), scene, { time, blur: 1.5, only: heads });
    await writeFrame(lib.at(`in/${time}-sharp.jpg`), scene, { time: time + 1, blur: 1.5, except: heads });
  }
  if (bursts === 0) return;
  await lib.importPaths(lib.at("in"));
  const { groups, rejects } = await lib.run("index.cull", { set: "all", limit: 50 });
  const won = groups.filter(({ best }) => lib.nameOf(best).endsWith("sharp")).length;
  const lost = (await lib.names(rejects)).filter((name) => name.endsWith("sharp")).length;
  yield {
    job: "Bursts won by the frame with the sharp face",
    ours: 100 * won / bursts,
    unit: "%",
    note: `${bursts} photos`,
  };
  yield { job: "Frames with a sharp face that are rejected", ours: lost, unit: "", target: 0 };
}

async function* growth(paths: string[]): AsyncGenerator<Row> {
  const scenes = await Promise.all(paths.slice(0, 10).map((path) => loadScene(path, 2400)));
  const timeFor = async (frames: number) => {
    await using lib = await indexedLibrary();
    for (let time = 0; time < frames; time++) {
      const take = { time, shift: [time % 53 / 2000, time % 5 / 200] };
      await writeFrame(lib.at(`in/${time}.jpg`), scenes[Math.floor(time / 5) % scenes.length], take);
    }
    await lib.importPaths(lib.at("in"));
    return await timeOnce(() => lib.run("index.cull", { set: "all" })) / frames;
  };
  const [theirs, ours] = [await timeFor(15), await timeFor(150)];
  yield { job: "Culling with faces, for each of 150 frames", ours, theirs, against: "each of 15", target: 1.1 };
}

export async function* measure(): AsyncGenerator<Row> {
  for (const part of [levelling, missedFocus, growth]) yield* part(photoPaths());
}
