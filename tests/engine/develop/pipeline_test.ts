import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CONTROLS } from "../../../engine/develop/controls.ts";
import { developedSize, turnedSize } from "../../../engine/develop/crop.ts";
import { planLayout } from "../../../engine/develop/layout.ts";
import { drawingBytes } from "../../../engine/develop/local/layers.ts";
import { drawStrokes, planStrokes } from "../../../engine/develop/local/strokes.ts";
import { planRows } from "../../../engine/develop/row_plan.ts";
import { adjustmentsSchema } from "../../../engine/develop/masks.ts";
import { developStrips } from "../../../engine/develop/pipeline.ts";
import type { Scene } from "../../../engine/develop/scene.ts";
import { parseSettings } from "../../../engine/develop/parse_settings.ts";
import { planRotation } from "../../../engine/develop/reframing.ts";
import { applyPatch, type Settings } from "../../../engine/develop/settings.ts";
import { detailOf } from "../../../engine/develop/stages/detail.ts";
import { buildGuide, guideShape } from "../../../engine/develop/stages/guide.ts";
import { hueChannel } from "../../../engine/develop/stages/mixer.ts";
import { noiseFilter } from "../../../engine/develop/stages/noise.ts";
import { measureStatistics } from "../../../engine/develop/stages/statistics.ts";
import { hash, newRow } from "../../../engine/develop/stages/row.ts";
import { COLOR_SPACES, encodingOf, srgbToLinear } from "../../../engine/image/color_spaces.ts";
import { matrixProfile } from "../../../engine/image/raw/color_profile.ts";
import { blankRaster, type DecodedImage, samplesOf } from "../../../engine/image/raster.ts";
import { companionsOf } from "./companions.ts";

function paint(width: number, height: number, color: (x: number, y: number) => number[]): DecodedImage {
  const source = { ...blankRaster({ width, height }, 0), encoding: encodingOf(COLOR_SPACES.srgb), orientation: 1 };
  for (let i = 0; i < width * height; i++) samplesOf(source).set(color(i % width, Math.floor(i / width)), 3 * i);
  return source;
}

/** Blur is no stage of a row, and is tested in local/. */
const ADJUSTMENTS = Object.keys(adjustmentsSchema.omit({ blur: true }).shape);

function layerOf(shape, photo) {
  if (shape.kind !== "brush") return shape;
  const plan = planStrokes([shape], photo, photo.width);
  const drawing = { ...plan, buffer: new ArrayBuffer(drawingBytes(plan)) };
  drawStrokes([shape], drawing);
  return { ...shape, drawing };
}

function sceneOf(source: DecodedImage, given: object, top = 0): Scene {
  const settings = applyPatch({}, parseSettings(given));
  const frame = developedSize(source, settings);
  const layout = {
    ...planLayout(source, settings, frame, [0, top / frame.height, 1, 1]),
    sourceSize: turnedSize(source, settings),
  };
  const { bytes, ...shape } = guideShape(layout);
  const guide = { ...shape, buffer: new ArrayBuffer(bytes) };
  if (/highlights|shadows|clarity|dehaze/.test(JSON.stringify(settings))) buildGuide(source, layout, guide);
  return {
    source,
    layout,
    settings,
    guide,
    layers: Object.fromEntries(
      (settings.masks ?? []).map(({ id, shapes }) => [id, shapes.map((it) => layerOf(it, layout.photo))]),
    ),
    statistics: measureStatistics(source),
    colorSpace: "srgb",
    sharpen: "none",
  };
}

/** Runs the pipeline on this thread, from row `top` down. */
function develop(source: DecodedImage, settings: object, top = 0) {
  const scene = sceneOf(source, settings, top);
  const target = blankRaster(scene.layout.window, 0);
  developStrips(new Int32Array(1), scene, target);
  return samplesOf(target);
}

/** The hue, from 0 to 6 round the circle. */
function hueOf(r, g, b) {
  const span = Math.max(r, g, b) - Math.min(r, g, b) + 1e-12;
  if (r >= g && r >= b) return g >= b ? (g - b) / span : 6 + (g - b) / span;
  return g >= b ? 2 + (b - r) / span : 4 + (r - g) / span;
}

const linearHue = (color: number[]) =>
  60 * hueOf(...color.map((level) => srgbToLinear(level / 255)) as [number, number, number]);

/** The same pixels in the channels of a typical camera. */
function asRaw(source: DecodedImage): DecodedImage {
  const toSrgb = [1.7, -0.6, -0.1, -0.2, 1.6, -0.4, 0, -0.5, 1.5], neutral = [1, 1, 1];
  const profile = matrixProfile(toSrgb, neutral);
  const sensor = { profile, neutral, asShot: { temp: 6500, tint: 10 }, saturation: 1, baselineExposure: 0, noise: 0 };
  return { ...source, encoding: { ...source.encoding, toSrgb }, sensor };
}

const RAMP = paint(256, 8, (x) => [x, x, x]);
/** Every hue across and every brightness down, with noise, and hard edges that have fringes. */
const CHART = paint(
  96,
  64,
  (x, y) =>
    [0, 2, 4].map((peak) =>
      (y % 16 < 2 ? 240 : 3.7 * y * (0.35 + 0.65 * hueChannel(x / 16, peak))) + 14 * (0.5 + hash(x, y * 7 + peak))
    ),
);
const WHOLE = { kind: "luminance", range: [0, 100] };
const SLIDERS = CONTROLS.filter((control) => control.default !== null && control.stage !== "lens");

const anyOf = (controls: typeof SLIDERS) =>
  fc.record(
    Object.fromEntries(
      controls.map((
        { id, min, max },
      ) => [id, fc.oneof(fc.constantFrom(min, max), fc.double({ min, max, noNaN: true }))]),
    ),
    { requiredKeys: [] },
  );

Deno.test("an unedited sRGB picture passes through unchanged", () => {
  for (const source of [RAMP, CHART]) assert.deepEqual(develop(source, {}), samplesOf(source));
});

Deno.test("+1 EV doubles linear light below the shoulder, and keeps detail above it", () => {
  const out = develop(RAMP, { "light.exposure": 1 });
  for (let level = 20; level <= 140; level += 10) {
    const ratio = srgbToLinear(out[3 * level] / 255) / srgbToLinear(level / 255);
    assert(Math.abs(ratio - 2) < 0.09, `${level}: ${ratio}`);
  }
  assert(out[3 * 200] + 5 < out[3 * 230] && out[3 * 255] === 255);
});

Deno.test("-1 EV halves linear light below the shoulder, and a blown white does not turn grey", () => {
  const out = develop(RAMP, { "light.exposure": -1 });
  for (let level = 40; level <= 190; level += 10) {
    const ratio = srgbToLinear(out[3 * level] / 255) / srgbToLinear(level / 255);
    assert(Math.abs(ratio - 0.5) < 0.02, `${level}: ${ratio}`);
  }
  assert(out[3 * 255] > 225 && out[3 * 255] < 235);
});

Deno.test("every control changes the picture, both ways", () => {
  for (const { id, min, max, default: initial } of SLIDERS) {
    const plain = develop(CHART, companionsOf(id));
    for (const value of [min, id.endsWith(".hue") && min === 0 ? 180 : max].filter((value) => value !== initial)) {
      const changed = develop(CHART, { ...companionsOf(id), [id]: value });
      assert(changed.some((level, i) => Math.abs(level - plain[i]) > 1), `${id} at ${value} does nothing`);
    }
  }
  for (const channel of ["master", "red", "green", "blue"]) {
    assert.notDeepEqual(develop(CHART, { curve: { [channel]: [[0, 30], [255, 255]] } }), samplesOf(CHART));
  }
});

Deno.test("every adjustment of a mask acts inside it and nowhere else", () => {
  const shapes = [{ kind: "linear", from: [0.4, 0], to: [0.5, 0] }];
  for (const name of ADJUSTMENTS) {
    const out = develop(CHART, { masks: [{ id: 1, shapes, adjust: { [name]: name === "exposure" ? 1 : 80 } }] });
    const columns = [...out].flatMap((level, i) =>
      Math.abs(level - samplesOf(CHART)[i]) > 1 ? [Math.floor(i / 3) % 96] : []
    );
    assert(columns.length > 50 && columns.every((x) => x < 48), name);
  }
});

Deno.test("a mask can give back the stop that a photo was darkened by", () => {
  const out = develop(RAMP, { "light.exposure": -1, masks: [{ id: 1, shapes: [WHOLE], adjust: { exposure: 1 } }] });
  for (let level = 0; level < 256; level++) {
    assert(Math.abs(out[3 * level] - level) <= 4, `${level}: ${out[3 * level]}`);
  }
});

Deno.test("mask shapes add, subtract, intersect and invert", () => {
  const halves = paint(100, 100, (x) => x < 50 ? [40, 60, 200] : [160, 160, 160]);
  const covered = (shapes: object[], invert = false) => {
    const out = develop(halves, { masks: [{ id: 1, shapes, invert, adjust: { exposure: -4 } }] });
    return [[25, 25], [75, 25], [25, 75], [75, 75]].map(([x, y]) => Number(out[3 * (100 * y + x) + 2] < 100)).join("");
  };
  const top = { kind: "linear", from: [0, 0.45], to: [0, 0.55] }, blue = { kind: "color", hue: 235 };
  assert.equal(covered([top, blue]), "1110");
  assert.equal(covered([top, { ...blue, op: "subtract" }]), "0100");
  assert.equal(covered([top, { ...blue, op: "intersect" }], true), "0111");
  assert.equal(covered([{ kind: "luminance", range: [55, 70], feather: 10, invert: true }]), "1010");
  assert.equal(covered([{ kind: "radial", center: [0.5, 0.5], radius: [0.7, 0.1], angle: 45, feather: 10 }]), "1001");
  assert.equal(covered([{ kind: "brush", points: [[0.75, 0.1], [0.75, 0.75], [0.1, 0.75]], size: 0.1 }]), "0111");
});

Deno.test("any valid settings give finite pixels", async () => {
  const extremes = [-1, 0, 1e-12, 0.2, 1, 3];
  const colors = extremes.flatMap((r) => extremes.flatMap((g) => extremes.map((b) => [r, g, b])));
  const source = paint(colors.length, 12, (x, y) => [x, 20 * y, 255 - x]);
  const adjust = fc.record(
    Object.fromEntries(
      ADJUSTMENTS.map((
        name,
      ) => [name, fc.constantFrom(...name === "exposure" ? [-4, 4] : [-100, 0, 100])]),
    ),
  );
  await fc.assert(
    fc.property(
      anyOf(SLIDERS.filter(({ id }) => id !== "crop.angle")),
      fc.boolean(),
      adjust,
      (sliders, mono, adjust) => {
        const scene = sceneOf(source, { ...sliders, "bw.enabled": mono, masks: [{ id: 1, shapes: [WHOLE], adjust }] });
        const [detail, row] = [detailOf(scene), newRow(colors.length)];
        const { stages, matrix } = planRows(scene, detail);
        [row.r, row.g, row.b].forEach((plane, channel) => plane.set(colors.map((color) => color[channel])));
        row.level.forEach((_, x) => row.level[x] = x % 23);
        detail.prepare(row);
        for (const stage of stages) stage(row);
        assert([...matrix, ...row.r, ...row.g, ...row.b].every(Number.isFinite));
      },
    ),
    { seed: 1, numRuns: 120 },
  );
});

Deno.test("greys stay grey under tone and saturation controls", async () => {
  const sections = ["light", "curve", "effects", "color", "mixer", "detail", "vignette", "grain", "optics"];
  await fc.assert(
    fc.property(anyOf(SLIDERS.filter(({ section }) => sections.includes(section))), (settings) => {
      const out = develop(RAMP, settings);
      for (let i = 0; i < out.length; i += 3) {
        assert(Math.max(...out.subarray(i, i + 3)) - Math.min(...out.subarray(i, i + 3)) <= 1);
      }
    }),
    { seed: 2, numRuns: 40 },
  );
});

Deno.test("no tone control reverses a gradient", () => {
  for (const { id, min, max } of SLIDERS.filter(({ id }) => /^(light|curve|effects)\./.test(id))) {
    for (const value of [min, max]) {
      const out = develop(RAMP, { ...companionsOf(id), [id]: value });
      for (let x = 4; x < 256; x++) assert(out[3 * x] >= out[3 * (x - 4)] - 1, `${id} at ${value}, level ${x}`);
    }
  }
});

Deno.test("exposure and contrast keep hues", () => {
  const out = develop(paint(1, 1, () => [200, 120, 60]), { "light.exposure": 1.5, "light.contrast": 60 });
  assert(Math.abs(linearHue([...out]) - linearHue([200, 120, 60])) < 2);
});

Deno.test("a clipped channel leaves no speckles at any exposure", () => {
  const sky = paint(256, 8, (x, y) => [x, 255 - 9 * y, 255]);
  for (let exposure = 0.1; exposure < 5; exposure += 0.1) {
    assert(develop(sky, { "light.exposure": exposure }).every((level, i) => i % 3 < 2 || level > 253), `${exposure}`);
  }
});

Deno.test("added haze keeps a sky's hue", () => {
  const sky = [110, 170, 240], out = develop(paint(1, 1, () => sky), { "effects.dehaze": -100 });
  assert(out[0] > sky[0] + 30 && Math.abs(linearHue([...out]) - linearHue(sky)) < 2);
});

Deno.test("the margin round a shrunken photo is white whatever the edits", () => {
  const out = develop(CHART, { "geometry.scale": 60, "light.exposure": -2, "wb.warmth": 40, "vignette.amount": -50 });
  assert(out.subarray(0, 3 * 96 * 12).every((level) => level === 255) && out[3 * (96 * 30 + 48)] < 100);
});

Deno.test("a quarter turn takes perspective, crop and masks along", () => {
  const masks = [{
    id: 1,
    shapes: [{ kind: "radial", center: [0.3, 0.4], radius: [0.3, 0.2], angle: 20 }],
    adjust: { exposure: -2 },
  }];
  const geometry = { vertical: 40, horizontal: -15, aspect: 30, offsetX: 6, offsetY: -3, rotate: 2 };
  const settings = applyPatch({}, parseSettings({ geometry, masks, "crop.rect": [0.125, 0.25, 1, 1] }));
  const waves = paint(320, 240, (x, y) => [128 + 100 * Math.sin(x / 20), 128 + 100 * Math.sin(y / 20), 90]);
  const [plain, { width, height }] = [develop(waves, settings), developedSize(waves, settings)];
  const turned = develop(waves, applyPatch(settings, planRotation(settings, 90)));
  const gaps = [...plain].map((level, i) => {
    const [x, y] = [Math.floor(i / 3) % width, Math.floor(i / 3 / width)];
    return Math.abs(level - turned[3 * (x * height + height - 1 - y) + i % 3]);
  });
  assert(gaps.reduce((a, b) => a + b) / gaps.length < 1);
  assert.deepEqual(planRotation({ "geometry.vertical": 40 }, 180)["geometry.vertical"], -40);
});

Deno.test("a raw keeps its shadows under a light that no lamp gives", () => {
  assert(develop(asRaw(RAMP), { "wb.temp": 2000, "wb.tint": 150 })[3 * 15 + 2] < 160);
});

Deno.test("vivid colours beyond sRGB do not go black in black and white", () => {
  const lamps = asRaw(paint(3, 1, (x) => [0, 1, 2].map((channel) => channel === x ? 255 : 0)));
  for (const exposure of [0, 2, 5]) {
    const out = develop(lamps, { "light.exposure": exposure, "bw.enabled": true });
    assert(out.every((level) => level > 60), `${out}`);
  }
});

Deno.test("highlights, shadows and clarity leave no halo at a hard edge", () => {
  const edge = paint(400, 40, (x) => x < 200 ? [35, 35, 35] : [215, 215, 215]);
  const out = develop(edge, { "light.highlights": -100, "light.shadows": 100, "effects.clarity": 100 });
  const at = (x: number) => out[3 * (20 * 400 + x)];
  assert(at(5) > 55 && at(395) < 195);
  for (let x = 0; x < 400; x++) assert(Math.abs(at(x) - at(x < 200 ? 5 : 395)) <= 2, `column ${x}`);
});

Deno.test("strips leave no seams", () => {
  const tall = paint(48, 1400, (x, y) => [0, 1, 2].map((c) => 120 + 70 * Math.sin(y / 5 + c) + 30 * hash(x + c, y)));
  const settings: Settings = {
    "effects.texture": 80,
    "effects.clarity": 50,
    "detail.sharpenAmount": 100,
    "detail.sharpenMasking": 20,
  };
  for (const more of [{}, { "detail.nrLuminance": 50, "detail.nrColor": 20, "optics.defringePurple": 9 }]) {
    // Starting lower down moves every strip's boundary.
    const [whole, lower] = [0, 37].map((top) => develop(tall, { ...settings, ...more }, top));
    for (let i = 48 * 3 * 60; i < lower.length; i++) assert(Math.abs(lower[i] - whole[i + 48 * 3 * 37]) <= 1);
  }
});

Deno.test("defringing spares a gentle green slope in a small preview, as it does at full size", () => {
  for (const scale of [1, 0.05]) {
    const width = 1200 * scale, size = { width, height: 1 };
    const light = (x: number) => (0.5 + 0.25 * Math.sin(x / scale / 60)) ** 2;
    const row = newRow(width);
    [row.r, row.g, row.b].forEach((plane, c) => plane.forEach((_, x) => plane[x] = light(x) * (c === 1 ? 1 : 0.4)));
    const settings = { "optics.defringeGreen": 4 };
    noiseFilter(settings, planLayout({ width: 1200, height: 20 }, settings, size), RAMP)!.apply(row);
    row.r.forEach((red, x) => assert(red / row.g[x] < 0.47, `${scale}: ${red / row.g[x]}`));
  }
});

Deno.test("noise reduction calms noise and keeps an edge", () => {
  const noisy = paint(64, 64, (x, y) => [0, 1, 2].map((c) => (x < 32 ? 60 : 180) + 16 * hash(x * 3 + c, y)));
  const spread = (out: ArrayLike<number>) =>
    Math.hypot(...Array.from({ length: 64 }, (_, y) => out[3 * (64 * y + 10)] - 60));
  const out = develop(noisy, { "detail.nrLuminance": 70, "detail.nrColor": 70 });
  assert(spread(out) < spread(samplesOf(noisy)) / 3);
  assert(out[3 * (64 * 30 + 32)] - out[3 * (64 * 30 + 31)] > 100);
});

Deno.test("a blue lamp beyond the gamut keeps its shading, in luminance as well as in blue", () => {
  const lamp = asRaw(paint(64, 1, (x) => [0.33, 0.5, 1].map((share) => share * (60 + 3 * x))));
  const out = develop(lamp, {});
  for (let x = 16; x < 64; x += 8) {
    assert(
      out[3 * x + 1] > out[3 * (x - 8) + 1] + 2,
      `${out.filter((_, i) => i % 24 === 1)}`,
    );
  }
});
