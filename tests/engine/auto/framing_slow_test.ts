import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { testOnBothHosts } from "../../support/both_hosts.ts";
import { seeded } from "../../support/seeded.ts";
import { sharedSample, withoutShared } from "../../support/shared.ts";
import { decodePixels, paintPng } from "../develop/pixels.ts";
import { scratchLibrary } from "../library/scratch_library.ts";
import { add } from "./add_photo.ts";

const DEGREE = Math.PI / 180;

/** A grainy sea under a pale sky, with an island in front of its horizon. */
function sea(tilt: number) {
  const random = seeded(3);
  return (x: number, y: number) => {
    const below = Math.min(1, Math.max(0, y - 150 - (x - 300) * Math.tan(tilt * DEGREE)));
    const level = Math.hypot(x - 400, 2 * (y - 160)) < 70 ? 50 : 190 - below * (45 + 25 * random());
    return [level - 20, level, level + 20].map(Math.round);
  };
}

testOnBothHosts("a horizon is levelled once, and a photo without lines is left alone", async (agent, at) => {
  const tiltOf = async (id: number) => (await agent.tool("measure_photos", { id })).photos[0].tilt;
  for (const tilt of [3.2, -7]) {
    const id = await add(agent, await paintPng(at(""), 600, 400, sea(tilt)));
    assert(Math.abs(await tiltOf(id) - tilt) <= 0.2);
    assert(Math.abs((await agent.tool("crop", { id, angle: "auto" })).angle - tilt) <= 0.2);
    assert.equal((await agent.tool("crop", { id, angle: "auto" })).changed, 0);
  }
  const hills = (x: number, y: number) => y > 200 + 40 * Math.sin(x / 50) ? [40, 90, 30] : [150, 180, 230];
  const id = await add(agent, await paintPng(at(""), 600, 400, hills));
  const { changed, skipped } = await agent.tool("crop", { id, angle: "auto" });
  assert.deepEqual([changed, await tiltOf(id)], [0, undefined]);
  assert.match(skipped[0].reason, /No clear lines/);
});

testOnBothHosts("a shape is cut around the head, in a crop and in an export", async (agent, at) => {
  const id = await add(agent, sharedSample("people/open_231.jpg"));
  const { files: [{ path }] } = await agent.tool("export", { id, dir: at("out"), aspect: "4:5" });
  const { width, at: colorAt } = await decodePixels(readFileSync(path));
  assert(colorAt(width >> 1, 150)[0] > 120, "her face is in the middle, and not the dark wall");
  const { rect: [left, , right], warnings } = await agent.tool("crop", { id, aspect: "4:5" });
  assert(left > 0.4 && right > 0.88 && !warnings, `${left} to ${right}`);
  assert.deepEqual((await agent.tool("crop", { id, aspect: "4:5", rect: [0, 0, 1, 1] })).rect, [0.275, 0, 0.725, 1]);

  const pair = await add(agent, sharedSample("people/two-people.jpg"));
  assert.match((await agent.tool("crop", { id: pair, aspect: "2:3" })).warnings[0], /cannot hold every head/);

  const plain = await add(agent, await paintPng(at(""), 90, 60, (x) => [x < 45 ? 0 : 255, 90, 90]));
  await agent.tool("crop", { id, reset: true });
  const faces = await agent.image("contact_sheet", { ids: [id, plain], face: true });
  assert.deepEqual(faces.info.withoutFace, [plain]);
  const half = await decodePixels((await agent.image("contact_sheet", { id: plain, region: [0.6, 0, 1, 1] })).bytes);
  assert(half.data.filter((level, i) => i % 3 === 0 && level > 230).length > 0.9 * 36 * 60);
}, { ignore: withoutShared });

Deno.test("Upright makes leaning lines plumb, and travels in a sidecar under Adobe's name", async () => {
  await using lib = await scratchLibrary();
  const [cos, sin] = [Math.cos(2 * DEGREE), Math.sin(2 * DEGREE)];
  const pillars = (x: number, y: number) => {
    const [u, v] = [(x - 300) * cos + (y - 200) * sin, (y - 200) * cos - (x - 300) * sin];
    return Array(3).fill(Math.round(128 + 90 * Math.tanh(9 * Math.sin(u / (1 + v / 1500) / 14))));
  };
  const path = await paintPng(lib.at(""), 600, 400, pillars);
  await lib.run("library.import", { paths: [path] });
  /** How far the pillars' edges move between the top of the picture and the bottom, in levels. */
  const leaning = async () => {
    const { files: [{ path }] } = await lib.run("app.export", { id: 1, dir: lib.at("out"), format: "png" });
    const { at, width, height } = await decodePixels(readFileSync(path));
    return Array.from({ length: width }, (_, x) => Math.abs(at(x, 10)[0] - at(x, height - 10)[0]))
      .reduce((sum, gap) => sum + gap) / width;
  };
  await lib.run("develop.set", { id: 1, values: { upright: "level" } });
  assert(Math.abs((await lib.run("photo.measure", { id: 1 })).photos[0].tilt) <= 0.2);
  assert(await leaning() > 50);
  await lib.run("develop.set", { id: 1, values: { PerspectiveUpright: 4 } });
  assert(await leaning() < 6);

  await lib.run("photo.saveMetadata", { id: 1 });
  const sidecar = [`${path}.xmp`, path.replace(/png$/, "xmp")].find(existsSync)!;
  const saved = readFileSync(sidecar, "utf8");
  assert.match(saved, /PerspectiveUpright(="|>)4/);
  writeFileSync(sidecar, saved.replace(/(PerspectiveUpright(="|>))4/, "$11"));
  await lib.run("photo.readMetadata", { id: 1 });
  assert.equal((await lib.settings(1)).upright, "auto");

  // Guided Upright is not ours to render, and saving a slider leaves it in the file.
  writeFileSync(sidecar, saved.replace(/(PerspectiveUpright(="|>))4/, "$15"));
  await lib.run("photo.readMetadata", { id: 1 });
  await lib.run("develop.set", { id: 1, values: { "light.exposure": 1 } });
  await lib.run("photo.saveMetadata", { id: 1 });
  assert.match(readFileSync(sidecar, "utf8"), /PerspectiveUpright(="|>)5/);
});
