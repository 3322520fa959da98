import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { transaction } from "../../../engine/catalog/database.ts";
import { groupFrames } from "../../../engine/index/bursts.ts";
import { planesOf, squared } from "../../../engine/vision/model_input.ts";
import { measurePixels } from "../../../engine/index/kernels/measure.ts";
import { readPreview } from "../../../engine/vision/preview.ts";
import { PhotoIndex } from "../../../engine/index/photo_index.ts";
import { bestFirst, topHits } from "../../../engine/index/ranking.ts";
import { suggestion } from "../../../engine/index/species.ts";
import { dot, packVector, unpackVector, vectorsOf } from "../../../engine/index/vectors.ts";
import { judgeAll } from "../../../engine/index/verdict.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { missingProgram, sharedPhoto, withoutShared } from "../../support/shared.ts";
import { seeded } from "../../support/seeded.ts";
import { syntheticFrame } from "./synthetic_frames.ts";

const SEEDED = { seed: 6, numRuns: 40 };
const byNumber = (a: number, b: number) => a - b;

const modelInput = async (pixels, model) => planesOf(await squared(pixels, model.size, "crop"), model).data;

Deno.test("in any order, a scene is one group, and each frame has one fate", async () => {
  const takes = fc.array(fc.tuple(fc.nat(6), fc.option(fc.nat(1e6), { nil: undefined })), {
    minLength: 1,
    maxLength: 20,
  });
  await fc.assert(
    fc.asyncProperty(takes, async (takes) => {
      const groups = await groupFrames(takes.map(([scene, time], id) => syntheticFrame(id, scene, time)));
      const scenes = groups.flatMap((group) => [...new Set(group.map(({ id }) => takes[id][0]))]);
      assert.deepEqual([scenes.length, new Set(scenes).size], [groups.length, groups.length]);
      const fates = judgeAll(groups).flatMap(({ picks, rejects, undecided }) => [...picks, ...rejects, ...undecided]);
      assert.deepEqual(fates.sort(byNumber), [...takes.keys()]);
    }),
    SEEDED,
  );
});

Deno.test("a copy is found hundreds of frames away, and a slow pan does not chain its ends together", async () => {
  const apart = Array.from({ length: 400 }, (_, id) => syntheticFrame(id, id % 399, id * 1000));
  const pairs = (await groupFrames(apart)).filter((group) => group.length > 1);
  assert.deepEqual(pairs.map((group) => group.map(({ id }) => id)), [[0, 399]]);
  const pan = await groupFrames(Array.from({ length: 40 }, (_, id) => syntheticFrame(id, 1, id, 2 * id)));
  assert(pan.length > 1 && pan.length < 15 && pan.every((group) => group.length < 16));
});

Deno.test("a sharp face wins unless it blinks, and eyes that are lowered in every frame are no blink", () => {
  const bestOf = (...faces: { blur: number; openness: number }[]) => {
    const frames = faces.map((_, id) => syntheticFrame(id, 1, id));
    for (const [id, face] of faces.entries()) {
      const seen = [{ ...face, box: [0.4, 0.3, 0.6, 0.6], eyesApart: 50 }];
      frames[id].measures.close = { size: 2048, hadModel: false, sharpness: 0.5, faces: seen };
    }
    return judgeAll([frames])[0].best;
  };
  assert.equal(bestOf({ blur: 1.3, openness: 0.24 }, { blur: 0.6, openness: 0.18 }), 1);
  assert.equal(bestOf({ blur: 1.3, openness: 0.24 }, { blur: 0.6, openness: 0.05 }), 0);
});

Deno.test("a picture of any size has finite measures", async () => {
  const side = fc.integer({ min: 1, max: 70 });
  await fc.assert(
    fc.property(side, side, fc.nat(255), (width, height, level) => {
      const rgb = new Uint8Array(3 * width * height).map((_, at) => at % 7 ? level : 0);
      const numbers = Object.values(measurePixels({ rgb, width, height })).filter((it) => typeof it === "number");
      assert(numbers.every(Number.isFinite), String(numbers));
    }),
    SEEDED,
  );
});

Deno.test("the top hits are those of a full sort", async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.integer({ min: -5, max: 5 }), { maxLength: 80 }),
      fc.integer({ min: 1, max: 9 }),
      (scores, top) => {
        const sorted = bestFirst(scores.map((score, id) => ({ id, score })));
        assert.deepEqual(topHits([...scores.keys()], scores, top), sorted.slice(0, top));
      },
    ),
    SEEDED,
  );
});

Deno.test("a packed vector keeps its direction", () => {
  for (const length of [127, 384, 512]) {
    const vector = new Float32Array(length).map(seeded(length)).map((value) => value - 0.5);
    assert(dot(vector, unpackVector(packVector(vector))) / Math.hypot(...vector) > 0.9999);
  }
});

Deno.test("a table gives each photo's cosine, for few or for all, across pages and only for its model", async () => {
  using dir = scratchFolder();
  const index = new PhotoIndex(undefined!, dir.path), { db } = index;
  using _ = { [Symbol.dispose]: () => index.close() };
  const random = seeded(3);
  const stored = Array.from({ length: 4203 }, () => packVector(new Float32Array(7).map(() => random() - 0.5)));
  const insert = db.prepare("INSERT INTO vectors VALUES (?, ?, ?)");
  transaction(db, () => stored.forEach((vector, at) => insert.run(at + 1, at ? "ours" : "other", vector)));
  const table = await vectorsOf(index, "ours");
  assert(!table.has(1));
  const query = unpackVector(stored[9]);
  for (const photos of [[4203, 10, 4098], stored.map((_, at) => at + 1).slice(1).reverse()]) {
    const expected = Float32Array.from(photos, (photo) => dot(query, unpackVector(stored[photo - 1])));
    const cosines = await table.cosines(query, photos);
    assert(expected.every((cosine, at) => Math.abs(cosines[at] - cosine) < 1e-6));
  }
});

Deno.test("a species is named only when one stands out", () => {
  const names = ["wren", "robin", "crow"];
  assert.deepEqual(suggestion(names, [0.2, 0.3, 0.2, 0.2], 100), { name: "robin", confidence: 1 });
  const torn = suggestion(names, [0.299, 0.3, 0.298, 0.2], 100);
  assert.deepEqual(torn, { name: "unsure", confidence: 0.37, maybe: ["robin", "wren", "crow"] });
  assert.equal(suggestion(names, [0.2, 0.2, 0.2, 0.3], 100).name, "none");
});

Deno.test("a model's input is an independent bicubic resize and centre crop, to within half a level", {
  // Other programs are called `convert` too, but only ImageMagick has `mogrify`.
  ignore: withoutShared || missingProgram("mogrify"),
}, async () => {
  using dir = scratchFolder();
  const [photo, expected] = [sharedPhoto("camera/nikon-d5000-small.jpg"), join(dir.path, "expected.rgb")];
  const args = [photo, ..."-filter Catrom -resize 337x224! -crop 224x224+56+0 -depth 8 -interlace plane".split(" ")];
  await new Deno.Command("convert", { args: [...args, expected] }).output();
  const [mean, std] = [[0.4, 0.5, 0.6], [0.2, 0.25, 0.3]];
  const input = await modelInput(await readPreview(photo), { size: 224, mean, std });
  const errors = Array.from(Deno.readFileSync(expected), (level, at) => {
    const channel = Math.floor(at / 224 ** 2);
    return Math.abs(255 * (input[at] * std[channel] + mean[channel]) - level);
  });
  assert.equal(errors.length, input.length);
  const error = errors.reduce((sum, it) => sum + it) / errors.length;
  assert(error < 0.5, `off by ${error}`);
});
