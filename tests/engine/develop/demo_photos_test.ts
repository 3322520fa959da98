import assert from "node:assert/strict";
import { writeDemoPhotos } from "../../../engine/develop/demo/demo_photos.ts";
import { percentile } from "../../../engine/develop/measure.ts";
import { readPhotoInfo } from "../../../engine/metadata/photo_info.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { darkroom, picture, pixelTest } from "./pixels.ts";

pixelTest("the demo has dated photos, with a dark one and a shaken one in its first burst", async () => {
  using dir = scratchFolder();
  const paths = await writeDemoPhotos(dir.path);
  const times = await Promise.all(paths.map(async (path) => (await readPhotoInfo(path)).captured!));
  assert(paths.length >= 12 && times.every((time) => time.startsWith("2026-06-1")));
  assert.deepEqual(times, times.toSorted());
  const [dark, good, shaken] = await Promise.all(
    paths.slice(0, 3).map((path) => darkroom.measure(picture(path), 1024)),
  );
  assert(percentile(dark.histograms[0], 0.5) < percentile(good.histograms[0], 0.5) - 25);
  assert(shaken.sharpness < 0.6 * good.sharpness);
});
