import assert from "node:assert/strict";
import { join } from "node:path";
import { lighthand } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { sharedPhoto, withoutShared } from "../../support/shared.ts";
import { decodePixels, difference } from "../../engine/develop/pixels.ts";

const OPTIONS = { ignore: withoutShared, sanitizeOps: false, sanitizeResources: false };

Deno.test("calibrate brings a camera's raws nearer to its JPEGs, and later renders use it", OPTIONS, async () => {
  using dir = scratchFolder();
  const home = { home: dir.path, env: { TMPDIR: dir.path } };
  const render = async (...more: string[]) => {
    await lighthand(
      ["render", sharedPhoto("raw/lg-g4.dng"), "-o", join(dir.path, "out.png"), "--size", "100", ...more],
      home,
    );
    return decodePixels(Deno.readFileSync(join(dir.path, "out.png")));
  };
  const thumbnail = async () => {
    const edited = [
      "--import",
      sharedPhoto("raw/lg-g4.dng"),
      "develop.set",
      "id=1",
      "control=light.contrast",
      "value=5",
    ];
    const { lines } = await lighthand([
      "run",
      "--library",
      join(dir.path, "lib"),
      ...edited,
      "photo.contactSheet",
      "id=1",
    ], home);
    return Deno.readFileSync(lines[1].result.images[0]);
  };
  const uncalibrated = await thumbnail();
  const { code, lines: [fit] } = await lighthand(["calibrate", sharedPhoto("raw")], home);
  assert.notDeepEqual(await thumbnail(), uncalibrated);
  assert.deepEqual([code, fit.camera, fit.heldOut], [0, "LG-H815", 1]);
  // These previews are Adobe's own, which the default rendering is near already.
  assert(fit.errorBefore < 5 && fit.errorAfter < 0.75 * fit.errorBefore);
  assert(difference(await render(), await render("--set", "profile=generic")).mean > 1);
  assert.match((await lighthand(["calibrate", dir.path], home)).stderr, /no raws with embedded previews/);
});
