import assert from "node:assert/strict";
import { hash } from "../../../../engine/develop/stages/row.ts";
import { HEIGHT, painted, range, WIDTH } from "./scenes.ts";

const sky = (x, y) => (0.35 + y / 2500 + x / 6000) * (1 + 0.02 * hash(x, y));
const at = (x, y) => [x / WIDTH, y / HEIGHT];
const withDust = (paint, specks) => (x, y) =>
  specks.reduce((light, [u, v]) => light * (1 - 0.3 * Math.exp(-((x - u) ** 2 + (y - v) ** 2) / 14)), paint(x, y));

/** The greatest difference in levels between photos 1 and 2, in a square around a point or everywhere. */
async function worst(lib, [x, y] = [300, 200], reach = 300) {
  const [retouched, clean] = [await lib.levels(1), await lib.levels(2)];
  const rows = range(Math.max(0, y - reach), Math.min(HEIGHT, y + reach));
  return Math.max(
    ...rows.map((v) => Math.max(...range(x - reach, x + reach).map((u) => Math.abs(retouched(u, v) - clean(u, v))))),
  );
}

Deno.test("dust is found in a sky and healed as one step, and a bird and a lawn are left alone", async () => {
  const isBird = (x, y) => Math.abs(x - 450) < 6 && Math.abs(y - 60 - Math.abs(x - 450) / 2) < 1.5;
  const scene = (x, y) => isBird(x, y) ? 0.03 : y > 300 ? 0.15 + 0.2 * hash(x >> 2, y >> 2) : sky(x, y);
  const specks = [[100, 80], [250, 200], [520, 150]];
  await using lib = await painted(withDust(scene, specks), scene);
  assert(await worst(lib) > 20);
  const { spots } = await lib.run("spot.add", { id: 1, dust: true });
  assert.equal(spots.length, 3);
  assert(await worst(lib) <= 5);
  assert.deepEqual((await lib.run("spot.add", { id: 2, dust: true })).warnings, ["No dust was found."]);
  await lib.run("edit.undo");
  assert.equal((await lib.settings(1)).spots, undefined);
});

Deno.test("a spot's source is never another blemish", async () => {
  const ring = range(0, 8).map((i) => [300 + 27 * Math.cos(i * Math.PI / 4), 200 + 27 * Math.sin(i * Math.PI / 4)]);
  await using lib = await painted(withDust(sky, [[300, 200], ...ring]), withDust(sky, ring));
  await lib.run("spot.add", { id: 1, at: at(300, 200) });
  assert(await worst(lib, [300, 200], 14) <= 5);
});

Deno.test("a spot on a hard edge, or beside one, keeps the edge", async () => {
  const wall = (x, y) => y > 200 + (x - 300) / 4 ? 0.04 : sky(x, y);
  const isStain = (x, y) => Math.hypot(x - 300, y - 200) < 6 || Math.hypot(x - 100, y - 138) < 5;
  await using lib = await painted((x, y) => isStain(x, y) ? 0.2 : wall(x, y), wall);
  const { spots } = await lib.run("spot.add", { id: 1, spots: [{ at: at(300, 200) }, { at: at(100, 138) }] });
  assert.deepEqual(spots.map(({ spot }) => spot), [1, 2]);
  assert(await worst(lib) <= 6);
});

Deno.test("a wire is removed by one rough stroke, also where it crosses a pole", async () => {
  const scene = (x, y) => x > 280 && x < 300 ? 0.1 : sky(x, y);
  const wireAt = (x) => 100 + x / 10 - ((x - 300) / 100) ** 2 * 0.6;
  await using lib = await painted((x, y) => Math.abs(y - wireAt(x)) < 1 ? 0.02 : scene(x, y), scene);
  const { spot } = await lib.run("spot.add", { id: 1, points: [at(0, 98), at(600, 158)], follow: true, radius: 0.006 });
  assert.equal(spot, 1);
  assert(await worst(lib) <= 8);
  const { warnings } = await lib.run("spot.add", { id: 2, points: [at(0, 300), at(200, 300)], follow: true });
  assert.match(warnings[0], /No line was found/);
  await assert.rejects(lib.run("spot.add", { id: 1, at: [0.5, 0.5], points: [[0, 0], [1, 1]] }), /either at or points/);
  await assert.rejects(lib.run("spot.add", { id: 1 }), /Give at, points, spots or dust/);
});

Deno.test("marks on a mottled wall are not dust", async () => {
  const marks = range(0, 150).map((i) => [WIDTH * Math.abs(hash(i, 1) % 1), HEIGHT * Math.abs(hash(i, 2) % 1)]);
  await using lib = await painted(withDust((x, y) => 0.3 * (1 + 0.1 * hash(x >> 1, y >> 1)), marks));
  assert.deepEqual((await lib.run("spot.add", { id: 1, dust: true })).warnings, ["No dust was found."]);
});
