// Real raws, against the pictures that their cameras or Adobe put inside them.
import assert from "node:assert/strict";
import { embeddedPreview } from "../../../engine/image/raw/unpack.ts";
import { sharedSample, withoutShared } from "../../support/shared.ts";
import { darkroom, decodePixels, difference, picture, pixelTest, preview } from "./pixels.ts";

const sample = (name: string) => sharedSample(`raw/${name}`);

async function gapToPreview(path: string, settings = {}, size = 600): Promise<number> {
  const ours = await preview(path, settings, size);
  return difference(ours, await decodePixels((await embeddedPreview(path)).jpeg, ours)).mean;
}

pixelTest("a JPEG XL DNG with Adobe's profile looks as Adobe renders it, lens correction included", async () => {
  const [path, unturned] = [sample("sony-a7c-jpeg-xl.dng"), { rotation: 90 }];
  const corrected = await gapToPreview(path, unturned);
  assert(
    corrected < 4.5 && corrected < await gapToPreview(path, { ...unturned, "optics.lensProfile": 0 }) - 0.3,
    `${corrected}`,
  );
}, withoutShared);

pixelTest("the as-shot Kelvin and tint are Lightroom's", async () => {
  const { temp, tint } = (await darkroom.inspect(sample("lightroom-masks-and-look.dng"))).asShot;
  assert(Math.abs(temp - 6050) < 25 && tint === 52);
}, withoutShared);

pixelTest("blue stage light keeps its detail, as in the camera's JPEG", async () => {
  const path = sample("sony-a7r3-blue-light.arw");
  const { data } = await preview(path, {}, 600);
  const flat = data.filter((_, i) => i % 3 === 0 && data[i + 2] > 60 && data[i] + data[i + 1] < 6).length;
  assert(flat < data.length / 3 * 0.02, `${flat} pixels are pure blue`);
  assert(await gapToPreview(path) < 10);
}, withoutShared);

pixelTest("a camera without known colours is fitted to its JPEG, and says so", async () => {
  const path = sample("canon-g2-chart.crw");
  const { bytes, warnings } = await darkroom.render(picture(path), { size: 64, format: "png" });
  assert.match(warnings.join(), /fitted to the JPEG/);
  const ours = await decodePixels(bytes);
  const { mean } = difference(ours, await decodePixels((await embeddedPreview(path)).jpeg, ours));
  assert(mean < 20, `${mean}`);
}, withoutShared);
