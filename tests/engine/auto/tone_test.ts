import assert from "node:assert/strict";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import { trialOf } from "../../../engine/auto/solver.ts";
import { autoTone } from "../../../engine/auto/tone.ts";
import { linearToSrgb } from "../../../engine/image/color_spaces.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { paintPng } from "../develop/pixels.ts";

type Painter = (x: number, y: number) => number[];

/** What auto does to a picture of 120 by 80 pixels that is painted in linear light. */
async function autoOn(paint: Painter, gain = 1) {
  using dir = scratchFolder();
  const darkroom = new Darkroom();
  const level = (light: number) => Math.round(255 * linearToSrgb(Math.min(1, gain * light)));
  const path = await paintPng(dir.path, 120, 80, (x, y) => paint(x, y).map(level));
  const { change } = await autoTone(await trialOf(darkroom, { path, settings: {} }), [], false);
  darkroom.close();
  return change;
}

const darkGround: Painter = (x, y) => Array(3).fill(0.005 + 0.12 * ((7 * x + 13 * y) % 17 / 17) ** 2);

Deno.test("auto darkens a sky that has washed out over dark ground, but not one that is white or blue", async () => {
  const blueSky: Painter = (x, y) => y > 30 ? darkGround(x, y) : x < 6 ? [0.9, 0.9, 0.9] : [0.3, 0.5, 0.8];
  const whiteSky: Painter = (x, y) => y > 30 ? darkGround(x, y) : [1, 1, 1];
  const exposure = (await autoOn(blueSky, 2 ** 0.7))["light.exposure"];
  assert(Math.abs(exposure + 0.7) < 0.25, `${exposure}`);
  for (const sound of [blueSky, whiteSky]) assert.equal((await autoOn(sound))["light.exposure"], undefined);
});

Deno.test("auto does not take a low sun for a white, which would turn its sky violet", async () => {
  const sunset: Painter = (x, y) => {
    const fromSun = Math.hypot(x - 70, y - 45);
    if (y > 55) return [0.02, 0.012, 0.006];
    if (fromSun < 7) return [0.9, 0.58, 0.36];
    const glow = Math.exp(-fromSun / 35);
    return [0.2 + 0.6 * glow, 0.1 + 0.2 * glow, 0.15];
  };
  assert(Math.abs((await autoOn(sunset))["wb.warmth"] ?? 0) < 5);
});
