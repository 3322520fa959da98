// How near develop.style comes to edits that follow rules. Each sub-folder of `PHOTOS` is a kind of scene with its own
// look, and exposure follows each frame's brightness. Half of the photos are the examples, and the others are unseen.
import { dirname } from "node:path";
import { lookDistance } from "../../engine/auto/style.ts";
import { scratchLibrary } from "../engine/library/scratch_library.ts";
import { photoPaths } from "./photo_set.ts";
import { seeded } from "../support/seeded.ts";
import { type Row, timeOnce } from "./timing.ts";

const LOOKS = [
  { "effects.clarity": -20, "light.contrast": -10, "light.shadows": 25, "wb.warmth": 12, "color.vibrance": 5 },
  { "effects.clarity": 25, "light.highlights": -50, "effects.dehaze": 15, "wb.warmth": -8, "color.vibrance": 30 },
  { "color.saturation": -30, "light.contrast": 35, "light.blacks": -25, "effects.texture": 20, "wb.warmth": 0 },
  { "color.saturation": 15, "light.whites": 20, "light.shadows": -15, "effects.texture": 40, "wb.warmth": 5 },
];

const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

export async function* measure(): AsyncGenerator<Row> {
  await using lib = await scratchLibrary();
  const paths = photoPaths();
  const kinds = [...new Set(paths.map(dirname))];
  await lib.run("library.import", { paths });
  const random = seeded(17);
  const edits = [];
  for (const { id, path } of await lib.catalog.details(paths.map((_, index) => index + 1))) {
    const { luminance: { p50 } } = (await lib.run("photo.measure", { id })).photos[0];
    const look = Object.entries(LOOKS[kinds.indexOf(dirname(path)) % LOOKS.length])
      .map(([key, value]) => [key, Math.round(value * (0.9 + 0.2 * random()))]);
    const exposure = Math.max(-1, Math.min(1.5, Math.log2(118 / Math.max(p50, 1))));
    edits.push({ id, values: { ...Object.fromEntries(look), "light.exposure": Number(exposure.toFixed(2)) } });
  }
  const [examples, unseen] = [0, 1].map((half) => edits.filter((_, index) => index % 2 === half));
  await lib.run("develop.set", { each: examples });
  const { set: from } = await lib.run("catalog.query", { filter: { edited: true } });
  let answer;
  const ms = await timeOnce(async () =>
    answer = await lib.run("develop.style", { ids: unseen.map(({ id }) => id), from })
  );

  const keys = [...new Set(examples.flatMap(({ values }) => Object.keys(values)))];
  const average = Object.fromEntries(keys.map((key) => [key, mean(examples.map(({ values }) => values[key] ?? 0))]));
  const errors = [];
  for (const { id, values } of unseen) {
    const { "wb.mode": _, ...given } = await lib.settings(id);
    errors.push([given, average].map((settings) => lookDistance(settings, values)));
  }
  const [ours, theirs] = [0, 1].map((side) => 100 * mean(errors.map((pair) => pair[side])));
  const model = answer.warnings ? "without the search model" : "with the search model";
  const note = `${unseen.length} unseen photos of ${kinds.length} kinds, ${
    answer.skipped?.length ?? 0
  } skipped, ${model}`;
  yield {
    job: "Error of develop.style",
    ours,
    unit: "% of a slider",
    against: "the average edit",
    theirs,
    target: 0.5,
    note,
  };
  yield { job: "Its time, for each photo and example", ours: ms / edits.length };
}
