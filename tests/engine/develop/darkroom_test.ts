import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { sharedPhoto } from "../../support/shared.ts";
import {
  darkroom,
  decodePixels,
  difference,
  exported,
  paintPng,
  picture,
  pixelTest,
  preview,
  sharedPixelTest,
} from "./pixels.ts";

const CAR = sharedPhoto("colour/car-srgb-reference.png");

sharedPixelTest("a preview matches the export scaled down", async () => {
  const edits = [
    { crop: { rect: [0.13, 0.21, 0.8, 0.9] } },
    {
      light: { exposure: 0.5, contrast: 15, highlights: -40, shadows: 30 },
      color: { vibrance: 20 },
      effects: { clarity: 20 },
    },
    {
      effects: { texture: 40, dehaze: 30 },
      vignette: { amount: -40 },
      grain: { amount: 30 },
      detail: { sharpenAmount: 50, nrLuminance: 30 },
    },
    { crop: { angle: 4, rect: [0.1, 0.2, 0.8, 0.9] }, geometry: { vertical: -15 }, mixer: { blue: { lum: -40 } } },
  ];
  for (const edit of edits) {
    const path = sharedPhoto("orientation/landscape-6.jpg");
    const small = await preview(path, edit, 600);
    const { mean } = difference(small, await decodePixels(await exported(path, edit, { longEdge: 0 }), small));
    assert(mean < 2, `${JSON.stringify(edit)}: ${mean}`);
  }
});

sharedPixelTest("a cached render equals a fresh one", async () => {
  using dir = scratchFolder();
  const change = fc.record({
    "light.shadows": fc.constantFrom(0, 40),
    "crop.angle": fc.constantFrom(0, 3),
    "crop.rect": fc.constantFrom([0, 0, 1, 1], [0.2, 0, 1, 0.7]),
    "detail.nrColor": fc.constantFrom(0, 30, 60),
    "geometry.vertical": fc.constantFrom(0, 20),
    rotation: fc.constantFrom(0, 180),
    spots: fc.constantFrom([], [{ id: 1, mode: "heal", at: [0.5, 0.5], source: [0.7, 0.3], radius: 0.05 }]),
  });
  await fc.assert(
    fc.asyncProperty(change, async (settings) => {
      const unseen = join(dir.path, `${crypto.randomUUID()}.png`);
      Deno.copyFileSync(CAR, unseen);
      assert.equal(difference(await preview(CAR, settings, 200), await preview(unseen, settings, 200)).max, 0);
    }),
    { seed: 3, numRuns: 25 },
  );
});

pixelTest("a file that changes on disk is not served from the cache", async () => {
  using dir = scratchFolder();
  const path = await paintPng(dir.path, 20, 20, () => [200, 0, 0]);
  await preview(path);
  Deno.copyFileSync(await paintPng(dir.path, 30, 20, () => [0, 0, 200]), path);
  assert.deepEqual((await preview(path)).at(25, 5), [0, 0, 200]);
});

pixelTest("pictures of a pixel or two survive every kind of stage", async () => {
  using dir = scratchFolder();
  const settings = { effects: { clarity: 50, texture: 50 }, detail: { nrColor: 50 }, crop: { angle: 5 }, rotation: 90 };
  for (const [width, height] of [[1, 1], [1, 300], [300, 2]]) {
    const { data } = await preview(await paintPng(dir.path, width, height, () => [99, 99, 99]), settings, 16);
    assert(data.every((level) => Math.abs(level - 99) <= 3), `${width}x${height}: ${data}`);
  }
});

sharedPixelTest("all eight orientations render and crop alike", async () => {
  for (const settings of [{}, { crop: { rect: [0, 0, 0.4, 0.7], angle: 3 }, rotation: 90 }]) {
    const [first, ...others] = await Promise.all(
      [1, 2, 3, 4, 5, 6, 7, 8].map((n) => preview(sharedPhoto(`orientation/landscape-${n}.jpg`), settings, 200)),
    );
    for (const other of others) assert(difference(first, other).mean < 1.5);
  }
});

sharedPixelTest("a grainy preview stays under 1 MB, and a plain one is a PNG", async () => {
  const grainy = await darkroom.render(picture(sharedPhoto("camera/canon-5d3-22mp.jpg"), { grain: { amount: 100 } }), {
    size: 1024,
  });
  assert(grainy.mimeType === "image/jpeg" && grainy.bytes.length * 4 / 3 < 990_000);
  assert.equal((await darkroom.render(picture(CAR), { size: 500 })).mimeType, "image/png");
});

sharedPixelTest("a region is that part of the whole, and before shows the unedited photo", async () => {
  const edit = picture(CAR, { light: { shadows: 80 }, vignette: { amount: -50 } });
  const whole = await preview(CAR, edit.settings);
  const part = await decodePixels(
    (await darkroom.render(edit, { size: 1024, format: "png", region: [0.5, 0.5, 1, 1] })).bytes,
  );
  assert.deepEqual([part.width, part.height], [450, 300]);
  part.at(400, 20).forEach((level, c) => assert(Math.abs(level - whole.at(850, 320)[c]) <= 1));
  const pair = await decodePixels(
    (await darkroom.render(picture(CAR, { "bw.enabled": true }), { size: 606, format: "png", before: true })).bytes,
  );
  const [before, after] = [pair.at(200, 170), pair.at(506, 170)];
  assert(pair.width === 606 && before[0] > before[1] + 100 && after[0] === after[1]);
});

sharedPixelTest("a closed darkroom starts again when asked", async () => {
  const own = new Darkroom();
  await own.thumbnail(picture(CAR), 64);
  own.close();
  assert.equal((await own.thumbnail(picture(CAR), 64)).width, 64);
  own.close();
});
