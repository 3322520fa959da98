import assert from "node:assert/strict";
import { join } from "node:path";
import { lighthand } from "../../../support/lighthand.ts";
import { scratchFolder } from "../../../support/scratch.ts";
import { loopbackHub } from "../../index/loopback_hub.ts";
import { openLibrary } from "../../library/scratch_library.ts";
import { painted, pngOf, range } from "./scenes.ts";

const SKY = { kind: "sky" };
/** A sloping horizon, with a mast two pixels wide. */
const isSky = (x, y) => y < 150 + x / 7 && !(x >= 301 && x < 303 && y > 40);
const landscape = (x, y) => isSky(x, y) ? [0.5, 0.6, 0.8] : [0.05, 0.08, 0.03];
const isBall = (x, y) => Math.hypot(x - 300, y - 200) < 90;
const near = (value, wanted, slack = 1) => assert(Math.abs(value - wanted) <= slack, `${value} is not ${wanted}`);

async function darkenedSky() {
  const lib = await painted(landscape);
  await lib.find(1, SKY, isSky);
  return { ...lib, added: await lib.run("mask.add", { id: 1, shapes: [SKY], adjust: { exposure: -2 } }) };
}

Deno.test("a matte follows the full-size picture's edges, with no halo at -2 EV", async () => {
  await using lib = await darkenedSky();
  near(lib.added.coverage, 0.48, 0.01);
  const level = await lib.levels();
  const [sky, ground] = [level(50, 20), level(50, 380)];
  near(sky, 108, 3);
  near(ground, 80);
  for (const x of range(0, 600)) {
    for (const y of range(30, 260)) near(level(x, y), isSky(x, y) ? sky : ground, 4);
  }
});

Deno.test("a darkened sky draws no dark line along a soft ridge", async () => {
  await using lib = await painted((_, y) => 0.15 + 0.65 / (1 + Math.exp(y - 199.5)));
  await lib.find(1, SKY, (_, y) => y < 200);
  await lib.run("mask.add", { id: 1, shapes: [SKY], adjust: { exposure: -2 } });
  const level = await lib.levels();
  for (const y of range(190, 203)) near(level(300, y), level(300, 20), 6);
});

Deno.test("a found mask goes through rotation, crop, copies, snapshots, undo and backup without a model", async () => {
  await using lib = await darkenedSky();
  const dark = (await lib.levels())(50, 20);
  await lib.run("snapshot.create", { id: 1, name: "Dark" });
  await lib.run("photo.virtualCopy", { id: 1 });
  await lib.run("photo.rotate", { id: 2, degrees: 90 });
  await lib.run("crop.set", { id: 2, rect: [0.25, 0, 1, 0.5] });
  const turned = await lib.levels(2);
  assert.deepEqual([turned(280, 50), turned(10, 50)], [dark, 80]);

  await lib.run("mask.remove", { id: 1, mask: 1 });
  assert((await lib.levels())(50, 20) > 190);
  await lib.run("snapshot.restore", { id: 1, name: "Dark" });
  assert.equal((await lib.levels())(50, 20), dark);
  await lib.run("edit.undo", { steps: 2 });
  assert.equal((await lib.levels())(50, 20), dark);

  await lib.run("library.backup", { path: lib.at("backup/library.db") });
  await using backup = await openLibrary(lib.at("backup"));
  const [picture] = await backup.catalog.developEngine.originals([1]);
  assert.equal(Object.keys(picture.mattes).length, 1);
  assert.deepEqual((await lib.settings(1)).masks, [{ id: 1, shapes: [SKY], adjust: { exposure: -2 } }]);
});

Deno.test("a copied mask uses each photo's own sky, and says where there is none", async () => {
  await using lib = await painted(landscape, (x, y) => landscape(x, 399 - y), () => 0.2);
  await lib.find(1, SKY, isSky);
  await lib.find(2, SKY, (x, y) => isSky(x, 399 - y));
  await lib.find(3, SKY);
  await lib.run("mask.add", { id: 1, shapes: [SKY], adjust: { exposure: -2 } });
  await lib.run("develop.copy", { from: 1, ids: [2, 3], groups: ["masks"] });
  const [first, second, third] = [await lib.levels(1), await lib.levels(2), await lib.levels(3)];
  assert.deepEqual([second(50, 380), second(50, 20), third(50, 20)], [first(50, 20), 80, 124]);
});

Deno.test("a preset's masks join the photo's own, once, at its amount", async () => {
  await using lib = await darkenedSky();
  const masks = [{ id: 1, shapes: [{ ...SKY, invert: true }], adjust: { exposure: 1 } }];
  await lib.run("preset.create", { name: "Land", settings: { masks } });
  for (const amount of [100, 50]) await lib.run("preset.apply", { id: 1, preset: "Land", amount });
  assert.deepEqual((await lib.settings(1)).masks.map(({ id, adjust }) => [id, adjust.exposure]), [[1, -2], [2, 0.5]]);
});

Deno.test("a blur spreads light over a disc, and takes none from the subject", async () => {
  const isLamp = (x, y) => Math.hypot(x - 80, y - 80) < 3;
  await using lib = await painted((x, y) =>
    isBall(x, y) ? (x % 2 ? 0.9 : 0.7) : isLamp(x, y) ? 1 : (x + y) % 2 ? 0.01 : 0.05
  );
  const sharp = await lib.levels();
  await lib.find(1, { kind: "subject" }, isBall);
  await lib.run("mask.add", { id: 1, shapes: [{ kind: "background" }], adjust: { blur: 100 } });
  const level = await lib.levels();
  for (const x of range(214, 386)) assert.equal(level(x, 200), sharp(x, 200));
  for (const x of range(392, 440)) near(level(x, 200), level(550, 350), 4);
  near(level(91, 80), level(80, 80), 3);
  assert(level(91, 80) > level(550, 350) + 30);
  near(level(105, 80), level(550, 350), 3);
});

Deno.test("a blur too thin to have a middle keeps the light of its own place", async () => {
  await using lib = await painted((x) => x < 300 ? 0.5 : 0.05);
  const stroke = { kind: "brush", points: [[0.1, 0.5], [0.3, 0.5]], size: 0.002, feather: 0 };
  const dot = { kind: "radial", center: [0.2, 0.5], radius: [0.003, 0.003], feather: 0 };
  const farAway = { kind: "radial", center: [0.8, 0.5], radius: [0.1, 0.1] };
  await lib.find(1, { kind: "subject" }, (x, y) => x >> 2 === 30 && y >> 2 === 50);
  for (const shapes of [[stroke], [dot], [stroke, farAway], [{ kind: "subject" }]]) {
    await lib.run("develop.set", { id: 1, settings: { masks: [{ id: 1, shapes, adjust: { blur: 100 } }] } });
    const level = await lib.levels();
    for (const y of range(194, 208)) near(level(121, y), level(20, 20));
  }
});

Deno.test("an overlay shows a mask, and mask.add takes many photos as one step", async () => {
  await using lib = await painted(() => 0.2, () => 0.3);
  const shapes = [{ kind: "radial", center: [0.5, 0.5], radius: [0.25, 0.25], feather: 0 }];
  const { changed, masks } = await lib.run("mask.add", { ids: [1, 2], shapes, adjust: {} });
  assert.equal(changed, 2);
  for (const { coverage } of masks) near(coverage, Math.PI / 16, 0.003);
  await lib.run("photo.render", { id: 1, overlay: 1, path: lib.at("overlay.png") });
  await lib.run("library.import", { paths: [lib.at("overlay.png")] });
  const level = await lib.levels(3);
  assert(level(300, 200) < 90 && level(20, 20) === 124);
  await assert.rejects(lib.run("photo.render", { id: 1, overlay: 2 }), /no mask 2/);
});

Deno.test("a box outside the picture is refused", async () => {
  await using lib = await painted(() => 0.2);
  const add = (shape) => lib.run("mask.add", { id: 1, shapes: [{ kind: "object", ...shape }], adjust: {} });
  await assert.rejects(add({ box: [100, 50, 400, 300] }), /outside the picture/);
  await assert.rejects(add({ box: [0.5, 0.1, 0.2, 0.3] }), /x0 < x1/);
  await assert.rejects(add({ points: [[1.2, 0.5]] }), /inside the picture/);
  await assert.rejects(add({}), /needs box or points/);
});

Deno.test("without its model, mask.add changes nothing, and a copied mask is left out with a warning", async () => {
  using dir = scratchFolder();
  await using hub = loopbackHub(() => new Response("No", { status: 403 }));
  const photo = join(dir.path, "one.png");
  Deno.writeFileSync(photo, await pngOf(landscape));
  const mask = { shapes: [SKY], adjust: { exposure: -1 } };
  const steps = [
    ["mask.add", mask],
    ["mask.add", { ...mask, shapes: [{ kind: "person", part: "face" }] }],
    ["develop.get", {}],
    ["develop.set", { settings: { masks: [{ id: 1, ...mask }] } }],
    ["app.export", { dir: join(dir.path, "out") }],
  ].flatMap(([id, params]) => [id, JSON.stringify(params)]);
  const { env } = hub;
  const { lines } = await lighthand(["run", "--import", photo, "--keep-going", ...steps], { home: dir.path, env });
  const [sky, face, got, , exported] = lines.slice(-5);
  assert.match(sky.error, /Cannot download .*dinov2.*LIGHTHAND_MODELS/);
  assert.match(face.error, /It has no face, so no mask was made/);
  assert.equal(got.result.settings.masks, undefined);
  assert.match(exported.result.warnings[0], /without mask 1.*Cannot download/);
  assert.deepEqual([exported.result.files.length, hub.requests.length], [1, 1]);
});
