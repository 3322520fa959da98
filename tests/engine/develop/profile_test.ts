import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import { COLOR_SPACES, SRGB_TO_XYZ, srgbToLinear } from "../../../engine/image/color_spaces.ts";
import { lightToXyz } from "../../../engine/image/light.ts";
import { diagonal, invert, multiply, transform } from "../../../engine/image/matrix.ts";
import { bytesEntry, decimalEntry, longEntry, shortEntry, textEntry } from "../../../engine/image/tiff_writer.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { floatEntry, NEUTRAL, tiffOf, writeDng } from "../image/synthetic_dng.ts";
import { darkroom, decodePixels, difference, picture, type Pixels, pixelTest, preview } from "./pixels.ts";

const COLOR_MATRIX = multiply(diagonal(NEUTRAL), invert(SRGB_TO_XYZ));
/** The red, green, blue and grey patch. */
const patchesOf = ({ at }: Pixels) => [[16, 16], [48, 16], [16, 48], [48, 48]].map(([x, y]) => at(x, y));
const patches = async (path: string, settings = {}) => patchesOf(await preview(path, settings, 64));
const spread = (color: number[]) => Math.max(...color) - Math.min(...color);
/** A table of 6 hues and 2 saturations, with the same entry for every colour but grey. */
const hueTable = (entry: number[]) => floatEntry(Array(6).fill([0, 1, 1, ...entry]).flat());
const GREYING = floatEntry(Array(12).fill([0, 0, 1]).flat());

pixelTest("the as-shot light is found between two illuminants, and each one's hue table acts near it", async () => {
  using dir = scratchFolder();
  const warmMatrix = multiply(diagonal([1.2, 1, 0.9]), COLOR_MATRIX);
  const light = { temp: 4000, tint: 12 }, share = (1 / 2850 - 1 / 4000) / (1 / 2850 - 1 / 6500);
  const recorded = transform(
    warmMatrix.map((value, i) => value + share * (COLOR_MATRIX[i] - value)),
    lightToXyz(light),
  );
  // The cooler illuminant comes first, as some cameras have it. A matrix's scale means nothing.
  const tags = {
    50721: decimalEntry(COLOR_MATRIX),
    50722: decimalEntry(warmMatrix.map((value) => 3 * value)),
    50779: shortEntry(17),
    50937: longEntry(6, 2, 1),
    50938: hueTable([0, 1, 1]),
    50939: GREYING,
  };
  const path = writeDng(dir.path, { neutral: recorded.map((value) => value / Math.max(...recorded)), tags });
  assert.deepEqual((await darkroom.inspect(path)).asShot, light);
  assert(spread((await patches(path))[3]) <= 1);
  assert((await patches(path, { "wb.temp": 2850 })).every((color) => spread(color) <= 1));
  assert(spread((await patches(path, { "wb.temp": 6500 }))[0]) > 80);
});

pixelTest("a forward matrix, a look table, a tone curve and an exposure offset each apply", async () => {
  using dir = scratchFolder();
  const withTags = (tags: object, settings = {}) => patches(writeDng(dir.path, { tags }), settings);
  const plain = await withTags({});
  const swapped = await withTags({
    50964: decimalEntry(multiply(COLOR_SPACES.srgb.toXyz, [0, 0, 1, 0, 1, 0, 1, 0, 0])),
  });
  swapped[0].forEach((level, c) => assert(Math.abs(level - plain[2][c]) <= 2, `${swapped[0]} ${plain[2]}`));

  const turned = await withTags({ 50981: longEntry(6, 2, 1), 50982: floatEntry(Array(12).fill([120, 1, 1]).flat()) });
  assert(
    turned[0][1] > turned[0][0] + 40 && turned[1][2] > turned[1][1] && `${turned[3]}` === `${plain[3]}`,
    `${turned}`,
  );

  const [, , , straight] = await withTags({ 50940: floatEntry([0, 0, 1, 1]) });
  assert(Math.abs(srgbToLinear(straight[1] / 255) - 0.2) < 0.005, `${straight}`);
  const [offset, exposed] = [
    await withTags({ 51109: decimalEntry([-1]) }),
    await withTags({}, { "light.exposure": -1 }),
  ];
  assert(Math.abs(offset[3][1] - exposed[3][1]) <= 2);
});

pixelTest("profiles that are incomplete in the ways that the DNG SDK accepts are read as it reads them", async () => {
  using dir = scratchFolder();
  const withTags = (tags: object) => patches(writeDng(dir.path, { tags }));
  const table = (entries: number[]) => ({
    50981: longEntry(6, 2, 1),
    50982: floatEntry(Array(6).fill(entries).flat()),
  });
  assert.deepEqual(await withTags(table([40, 0.5, 0.8])), await withTags(table([40, 0.5, 1, 40, 0.5, 0.8])));

  const forward = { 50964: decimalEntry(multiply(COLOR_SPACES.srgb.toXyz, [0, 0, 1, 0, 1, 0, 1, 0, 0])) };
  const second = { 50722: decimalEntry(COLOR_MATRIX), 50779: shortEntry(17) };
  assert.deepEqual(await withTags({ ...forward, ...second }), await withTags(forward));

  const other = decimalEntry(multiply([1, 0.3, 0, 0, 1, 0, 0, 0.3, 0.5], COLOR_MATRIX));
  assert.deepEqual(await withTags({ 50778: shortEntry(0), 50722: other, 50779: shortEntry(21) }), await withTags({}));
});

pixelTest("ProRAW's gain table brightens by place and by level, wherever the photo is turned", async () => {
  using dir = scratchFolder();
  // Two columns of four levels: only the right one has a gain, and only for dark tones.
  const table = Buffer.concat([
    Uint32Array.of(1, 2),
    Float64Array.of(1, 0.02, 0, 0.49),
    Uint32Array.of(4),
    Float32Array.of(0, 1, 0, 0, 0, 1, 1, 1, 1, 2, 2, 1, 1),
  ].map(({ buffer }) => new Uint8Array(buffer)));
  const scene = (_: number, y: number) => Array(3).fill(y < 0.5 ? 0.1 : 0.6);
  const plain = await patches(writeDng(dir.path, { scene }));
  const doubled = await patches(writeDng(dir.path, { scene: () => [0.2, 0.2, 0.2] }));
  const path = writeDng(dir.path, { scene, tags: { 52525: bytesEntry(table) } });
  const wanted = [plain[0], doubled[1], plain[2], plain[3]].map(([level]) => level);
  (await patches(path)).forEach(([level], i) => assert(Math.abs(level - wanted[i]) <= 2, `${i}: ${level}`));
  (await patches(path, { rotation: 180 })).forEach(([level], i) => assert(Math.abs(level - wanted[3 - i]) <= 2));
});

pixelTest("a user's .dcp is chosen by its camera or its name, and a damaged one is named and left out", async () => {
  using dir = scratchFolder();
  const folder = join(dir.path, "camera-profiles");
  Deno.mkdirSync(folder);
  const own = new Darkroom({ home: dir.path }), path = writeDng(dir.path);
  const render = async (settings = {}) => {
    const { bytes, warnings } = await own.render(picture(path, settings), { size: 64, format: "png" });
    return { ...await decodePixels(bytes), warnings };
  };
  const isGrey = async (settings = {}) => patchesOf(await render(settings)).every((color) => spread(color) <= 1);
  const store = (file: string, camera: string, name: string) => {
    const tags = {
      50708: textEntry(camera),
      50936: textEntry(name),
      50721: decimalEntry(COLOR_MATRIX),
      50778: shortEntry(21),
    };
    Deno.writeFileSync(join(folder, file), tiffOf({ ...tags, 50981: longEntry(6, 2, 1), 50982: GREYING }, "IIRC"));
  };
  const plain = await render();
  store("other.dcp", "Another Camera", "Mono");
  assert(!await isGrey() && await isGrey({ profile: "other.dcp" }));
  store("ours.dcp", "Test Chart", "Mono");
  assert(await isGrey() && await isGrey({ profile: "Mono.dcp" }) && !await isGrey({ profile: "generic" }));
  Deno.writeTextFileSync(join(folder, "broken.dcp"), "IIRC, and then nothing of use");
  for (const [profile, cause] of [["broken.dcp", /broken.dcp is damaged/], ["absent.dcp", /no profile absent.dcp/]]) {
    const found = await render({ profile });
    assert.match(found.warnings.join(), cause);
    assert.equal(difference(found, plain).max, 0);
  }
  assert.throws(() => picture(path, { profile: "../outside.dcp" }), /name of a .dcp file/);
  own.close();
});

pixelTest("a .dcp with a DNG's own matrix changes nothing, though the camera balanced its channels", async () => {
  using dir = scratchFolder();
  const gains = [2, 1, 1.5];
  const matrix = { 50721: decimalEntry(multiply(invert(diagonal(gains)), COLOR_MATRIX)), 50778: shortEntry(21) };
  const path = writeDng(dir.path, { tags: { ...matrix, 50727: decimalEntry(gains) } });
  Deno.mkdirSync(join(dir.path, "camera-profiles"));
  Deno.writeFileSync(join(dir.path, "camera-profiles", "same.dcp"), tiffOf(matrix, "IIRC"));
  const own = new Darkroom({ home: dir.path });
  const render = async (profile) =>
    decodePixels((await own.render(picture(path, { profile }), { size: 64, format: "png" })).bytes);
  assert(difference(await render("same.dcp"), await render("generic")).max <= 1);
  own.close();
});
