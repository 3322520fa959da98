// How much of a known error auto and match remove, and how little they do to a good photo. The errors are made here, in
// linear light and clipped as a camera would, and not with the engine's own sliders.
import { basename } from "node:path";
import { Darkroom } from "../../engine/develop/darkroom.ts";
import { linearToSrgb, srgbToLinear } from "../../engine/image/color_spaces.ts";
import { paintPng } from "../engine/develop/pixels.ts";
import { scratchLibrary } from "../engine/library/scratch_library.ts";
import { deltaE00, labOf } from "../support/delta_e.ts";
import { photoPaths, pixelsOf } from "./photo_set.ts";
import { seeded } from "../support/seeded.ts";
import { median, type Row, timeOnce } from "./timing.ts";

const STOPS = [-1.5, -1, -0.7, 0.7];
/** A mean difference that is hard to see unless the two pictures are side by side. */
const NEARLY_ALONE = 3;

const darkroom = new Darkroom();

/** Warmer or cooler by 20 to 40 mireds, with some green or magenta. */
function spoiler(stops: number, random: () => number) {
  const [amber, magenta] = [(random() < 0.5 ? -1 : 1) * (0.3 + 0.3 * random()), 0.2 * (random() - 0.5)];
  const gains = [amber / 2 + magenta / 3, -2 * magenta / 3, -amber / 2 + magenta / 3].map((it) =>
    Math.exp(it) * 2 ** stops
  );
  const tables = gains.map((gain) =>
    Array.from(
      { length: 256 },
      (_, level) => Math.round(255 * linearToSrgb(Math.min(1, gain * srgbToLinear(level / 255)))),
    )
  );
  return (color: number[]) => color.map((level, channel) => tables[channel][level]);
}

async function meanDifference(a, b) {
  const [first, second] = await Promise.all([a, b].map((picture) => darkroom.sample(picture, { size: 64 })));
  const labAt = ({ pixels }, p: number) => labOf([...pixels.subarray(3 * p, 3 * p + 3)].map(linearToSrgb));
  const count = first.pixels.length / 3;
  return Array.from({ length: count }, (_, p) => deltaE00(labAt(first, p), labAt(second, p))).reduce((a, b) => a + b) /
    count;
}

export async function* measure(): AsyncGenerator<Row> {
  await using lib = await scratchLibrary();
  const random = seeded(17);
  const results = [];
  for (const [index, source] of photoPaths().entries()) {
    const { width, height, at } = await pixelsOf(source, 640);
    const stops = STOPS[index % STOPS.length];
    const spoil = spoiler(stops, random);
    const framed = ([x0, y0, x1, y1]: number[], change = (color: number[]) => color) => {
      const [left, top] = [Math.floor(x0 * width), Math.floor(y0 * height)];
      const size = [Math.floor((x1 - x0) * width), Math.floor((y1 - y0) * height)] as const;
      return paintPng(lib.at(), ...size, (x, y) => change(at(left + x, top + y)));
    };
    const add = async (path: string) =>
      (await lib.run("set.get", await lib.run("library.import", { paths: [path] }).then(({ set }) => ({ set }))))
        .photos[0].id;
    let ms = 0;
    /** The difference from the picture in `truth`, before and after the command. */
    const outcome = async (path: string, truth: string, command: string, params = {}) => {
      const id = await add(path);
      let answer;
      ms = await timeOnce(async () => answer = await lib.run(command, { id, ...params }).catch(() => {}));
      const [before, after] = await Promise.all(
        [{}, await lib.settings(id)].map((settings) =>
          meanDifference({ path, settings }, { path: truth, settings: {} })
        ),
      );
      if (Deno.env.get("VERBOSE")) {
        const said = JSON.stringify([await lib.settings(id), answer?.warnings?.[0].slice(0, 60)]).replaceAll('"', "");
        console.log(
          basename(source),
          command,
          path === truth ? "good" : stops,
          before.toFixed(1),
          after.toFixed(1),
          said,
        );
      }
      await lib.run("photo.remove", { id });
      return { after, removed: 1 - after / before, ms };
    };
    const [whole, tighter, other, closeUp] = [[0, 0, 1, 1], [0.2, 0.15, 0.95, 0.9], [0, 0, 0.8, 0.85], [
      0.35,
      0.3,
      0.7,
      0.65,
    ]];
    const [good, crop] = [await framed(whole), await framed(closeUp)];
    const result = {
      stops,
      autoOnGood: await outcome(good, good, "develop.auto"),
      balanceOnGood: await outcome(good, good, "develop.wb"),
      auto: await outcome(await framed(whole, spoil), good, "develop.auto"),
      match: await outcome(await framed(tighter, spoil), await framed(tighter), "develop.match", {
        reference: await add(await framed(other)),
      }),
      matchOnGood: await outcome(crop, crop, "develop.match", { reference: await add(good) }),
    };
    results.push(result);
  }

  const note = `${results.length} photos`;
  const left = (job: string, name: string, target?: number, among = results): Row => (
    {
      job,
      ours: 100 * (1 - median(among.map((it) => it[name].removed))),
      unit: "% left",
      target,
      note: `median of ${among.length}`,
    }
  );
  const changed = (job: string, name: string): Row => (
    {
      job,
      ours: 100 * results.filter((it) => it[name].after > NEARLY_ALONE).length / results.length,
      unit: "%",
      target: 10,
      note,
    }
  );
  yield left("A known exposure and cast, after auto", "auto", 50);
  yield left("The same, underexposed only", "auto", undefined, results.filter(({ stops }) => stops < 0));
  yield left("The same, overexposed only", "auto", undefined, results.filter(({ stops }) => stops > 0));
  yield left("A known exposure and cast, after a match to another framing", "match", 15);
  yield changed("Good photos that auto changes visibly", "autoOnGood");
  yield changed("Good photos that auto white balance changes visibly", "balanceOnGood");
  yield changed("Close-ups of the reference that match changes visibly", "matchOnGood");
  yield { job: "Auto, for a photo", ours: median(results.map(({ auto }) => auto.ms)) };
  yield { job: "Match, for a photo and its reference", ours: median(results.map(({ match }) => match.ms)) };
}
