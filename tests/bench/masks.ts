import assert from "node:assert/strict";
import { join } from "node:path";
import { UNWATCHED } from "../../engine/catalog/task.ts";
import { workCounter } from "../../engine/index/progress.ts";
import { ourGraph } from "../../engine/vision/onnx.ts";
import { visionAt } from "../../engine/vision/vision.ts";
import { maskModels } from "../engine/index/borrowed.ts";
import { seeded } from "../support/seeded.ts";
import { type Agent, stdioAgent } from "../support/agent.ts";
import { scratchFolder } from "../support/scratch.ts";
import { sharedPhoto } from "../support/shared.ts";
import { pythonRuntime } from "./python_runtime.ts";
import { type Row, sideBySide } from "./timing.ts";

const PHOTO = sharedPhoto("camera/oppo-r7-13mp.jpg");
const EDIT = { "light.contrast": 15, "light.highlights": -40, "light.shadows": 30, "color.vibrance": 20 };
const ADJUST = { exposure: -0.3, contrast: 10, saturation: 10 };
const RUNS = 3;

const random = seeded(1);
const stroke = () => {
  const [x, y] = [0.8 * random(), 0.8 * random()];
  const points = Array.from({ length: 10 }, (_, at) => [x + at / 50, y + 0.2 * random()]);
  return { kind: "brush", points, size: 0.02 };
};
const box = (at: number) => ({ kind: "object", box: [0.3, 0.3, 0.7 + at / 100, 0.9] });
const masksOf = (...shapes: object[]) => shapes.map((shape) => ({ shapes: [shape], adjust: ADJUST }));
const CASES = {
  "8 masks of 8 kinds": masksOf(
    { kind: "sky" },
    { kind: "subject" },
    box(0),
    { kind: "linear", from: [0.5, 0], to: [0.5, 0.6] },
    { kind: "radial", center: [0.5, 0.6], radius: [0.3, 0.3] },
    stroke(),
    { kind: "luminance", range: [60, 100] },
    { kind: "color", hue: 220 },
  ),
  "100 brush strokes": [{ shapes: Array.from({ length: 100 }, stroke), adjust: ADJUST }],
  "a blurred background": [{ shapes: [{ kind: "background" }], adjust: { blur: 40 } }],
};

/** Copies that no cache has seen, and that an import does not take for duplicates. */
async function editedCopies(agent: Agent, folder: string, count: number): Promise<number[]> {
  for (let at = 0; at < count; at++) {
    Deno.writeFileSync(join(folder, `${at}.jpg`), Deno.readFileSync(PHOTO));
    Deno.writeFileSync(join(folder, `${at}.jpg`), new Uint8Array(at), { append: true });
  }
  const { set } = await agent.tool("import", { paths: [folder] });
  await agent.tool("set_develop", { set, values: EDIT });
  return (await agent.tool("get_set", { set })).photos.map(({ id }) => id);
}

export async function* measure(): AsyncGenerator<Row> {
  // What is not cached is fetched.
  Deno.env.set("LIGHTHAND_TEST_ALL", "1");
  const env = { LIGHTHAND_MODELS: (await maskModels())! };
  using home = scratchFolder();
  using photos = scratchFolder();
  await using agent = await stdioAgent(["--library", join(home.path, "library")], { home: home.path, env });
  const [plain, masked, ...fresh] = await editedCopies(agent, photos.path, 2 + RUNS);
  let changes = 0;
  const slide = (id: number) => async () => {
    await agent.tool("set_develop", { id, values: { "light.exposure": ++changes / 1000 } });
    await agent.image("render_preview", { id });
  };
  const deliver = (id: number) => async () => {
    const { files } = await agent.tool("export", {
      id,
      dir: join(home.path, "out"),
      longEdge: 0,
      conflict: "overwrite",
    });
    assert.equal(files.length, 1);
  };

  for (const [name, masks] of Object.entries(CASES)) {
    await agent.run("develop.set", { id: masked, settings: { masks: null } });
    for (const mask of masks) await agent.run("mask.add", { id: masked, ...mask });
    const row = (job: string, [ours, theirs]: number[]): Row => ({ job, ours, theirs, against: "none", target: 1.5 });
    yield row(`A slider change with ${name}`, await sideBySide(21, slide(masked), slide(plain)));
    yield row(`A 13 MP export with ${name}`, await sideBySide(RUNS, deliver(masked), deliver(plain)));
  }

  const add = (id: number, shape: object) => agent.run("mask.add", { id, ...masksOf(shape)[0] });
  const [further, sliding] = await sideBySide(5, (run) => add(masked, box(run + 1)), slide(plain));
  yield {
    job: "A further object mask on a photo",
    ours: further,
    theirs: sliding,
    against: "a slider change",
    target: 10,
  };

  Deno.env.set("LIGHTHAND_MODELS", env.LIGHTHAND_MODELS);
  const { sam } = await visionAt(home.path).models.obtain(["sam"], workCounter(UNWATCHED, 0));
  Deno.env.delete("LIGHTHAND_MODELS");
  await using python = await pythonRuntime(ourGraph("sam_encoder", sam), 1024);
  // An agent has looked at a photo before it masks it. Each copy is turned another way, so that it is a new picture.
  for (const [at, id] of fresh.entries()) {
    await agent.run("photo.rotate", { id, degrees: 90 * (at + 1) });
    await agent.image("render_preview", { id });
  }
  const [ours, theirs] = await sideBySide(RUNS, (run) => add(fresh[run], box(0)), () => python.run(1));
  yield { job: "The first object mask on a photo", ours, theirs, against: "SAM's encoder in Python", target: 1.3 };
}
