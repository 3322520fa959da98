import assert from "node:assert/strict";
import { posix, win32 } from "node:path";
import * as fc from "fast-check";
import { parseNaming, parseTemplate, TOKENS } from "../../../engine/files/templates.ts";

const photo = {
  path: "/shoots/Rome/IMG_2_0042.CR2",
  seq: 7,
  captured: "2026-02-03T04:05:06",
  iso: 800,
  title: "A/B: C?",
};

Deno.test("each token gives its value", () => {
  const name = (text: string) => parseNaming(text, { folders: true })(photo).join("/");
  assert.equal(
    name("{folder}/{name} {num} {seq} {seq:3} {iso} {rating} {ext}"),
    "Rome/IMG_2_0042 0042 7 007 800 0 CR2",
  );
  assert.equal(name("{date}/{date:%y%m%d-%H%M%S %j %b %B %%}"), "2026-02-03/260203-040506 034 Feb February %");
  assert.deepEqual(["{title}", "{lens}/{camera}", "{name}.{ext}", "con"].map(name), [
    "A-B_ C_",
    "IMG_2_0042",
    "IMG_2_0042",
    "_con",
  ]);
  for (
    const wrong of ["{Name}", "{seq:x}", "{date:%Q}", "{date:yyyy}", "{name", "/a", "C:\\a", "a/../b", "{constructor}"]
  ) {
    assert.throws(() => parseTemplate(wrong), /Unknown|brace|inside/, wrong);
  }
});

Deno.test("no template and no metadata leads out of the folder, or to a name that Windows refuses", async () => {
  const tokens = Object.keys(TOKENS).filter((token) => !token.includes(":"));
  const piece = fc.oneof(
    fc.constantFrom("..", ".", "/", "\\", " ", "C:", "nul", "\0", "é".repeat(200)),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const text = fc.array(piece, { maxLength: 5 }).map((parts) => parts.join(""));
  const template = fc.array(fc.oneof(piece, fc.constantFrom(...tokens, "{date:../%Y}")), {
    minLength: 1,
    maxLength: 6,
  });
  let accepted = 0;
  await fc.assert(
    fc.property(template, text, text, (parts, title, camera) => {
      let naming;
      try {
        naming = parseNaming(parts.join(""), { folders: true });
      } catch {
        return;
      }
      accepted++;
      const names = naming({ ...photo, title, camera, creator: title, lens: camera });
      assert(
        posix.resolve("/to", ...names).startsWith("/to/") && win32.resolve("C:\\to", ...names).startsWith("C:\\to\\"),
      );
      for (const name of names) {
        assert.doesNotMatch(name, /^$|^\.|[. ]$|[<>:"/\\|?*\p{Cc}]|^nul(\.|$)/iu);
        assert(new TextEncoder().encode(name).length <= 231);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
  assert(accepted > 1000);
});
