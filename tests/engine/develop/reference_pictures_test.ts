import assert from "node:assert/strict";
import { decodePixels, difference, pixelTest } from "./pixels.ts";
import { referencePath, renderings } from "./reference_pictures.ts";

pixelTest("the rendering is that of the reference pictures", async () => {
  const changed = [];
  for await (const [name, png] of renderings()) {
    const reference = await decodePixels(Deno.readFileSync(referencePath(name)));
    // Rounding may differ between versions of V8.
    const { mean, max } = difference(await decodePixels(png), reference);
    if (mean > 0.05 || max > 1) changed.push(name);
  }
  assert.deepEqual(changed, [], "If the change is meant, run `deno task pictures`.");
});
