import assert from "node:assert/strict";
import { copyFileSync, existsSync } from "node:fs";
import { withoutShared } from "../../support/shared.ts";
import { CAMERA_SCENES, loadScene, type Take, writeBursts, writeFrame } from "./frames.ts";
import { indexedLibrary } from "./indexed_library.ts";

const scenes = withoutShared ? [] : await Promise.all(CAMERA_SCENES.slice(0, 5).map((path) => loadScene(path)));
const [CAR, LEAF, FLOWERS, CAIRN] = scenes;
const MIDDLE = [[0.25, 0.25, 0.75, 0.75]];
const test = (name: string, fn: () => Promise<void>) => Deno.test({ name, ignore: withoutShared, fn });

async function shoot(takes: Record<string, [typeof CAR, Take?]>) {
  const lib = await indexedLibrary();
  for (const [name, [scene, take]] of Object.entries(takes)) await writeFrame(lib.at(`in/${name}.jpg`), scene, take);
  await lib.importPaths(lib.at("in"));
  return lib;
}

test("each burst is one group, its unspoilt frame wins, and the catalog is unchanged", async () => {
  await using lib = await indexedLibrary();
  await writeBursts(lib.at("in"), scenes, 11);
  await lib.importPaths(lib.at("in"));
  const catalogNow = async () => [await lib.run("edit.history"), (await lib.run("catalog.query")).photos];
  const before = await catalogNow();
  const { groups, picks, rejects, notIndexed } = await lib.run("index.cull", { set: "all" });
  const scenesIn = ({ ids }) => [...new Set(ids.map((id) => parseInt(lib.nameOf(id))))];
  assert.deepEqual(groups.map(scenesIn), [[0], [1], [2], [3], [4]]);
  const [picked, rejected] = [await lib.names(picks), await lib.names(rejects)];
  assert.deepEqual(picked.map((name) => name.endsWith("best")), Array(5).fill(true));
  assert.equal(picked.length + rejected.length, await lib.catalog.count());
  assert.match(groups.flatMap(({ reasons }) => reasons).join("\n"), /^\d+: softer \(\d+% as sharp\)/m);
  assert.equal(notIndexed, 0);
  assert.deepEqual(await catalogNow(), before);
  assert(!existsSync(lib.at("library/home/models")));
  assert.partialDeepStrictEqual(await lib.run("index.cull", { set: "all", limit: 2 }), { nextOffset: 2 });

  await lib.run("photo.flag", { set: picks, flag: "pick" });
  assert.equal((await lib.run("index.cull", { set: "all" })).warnings, undefined);
  const starred = groups[0].ids.find((id) => id !== groups[0].best);
  await lib.run("photo.rate", { id: starred, rating: 5 });
  const [warning] = (await lib.run("index.cull", { set: "all" })).warnings;
  assert.deepEqual(await lib.names(/the set (s\d+)/.exec(warning)![1]), [lib.nameOf(starred)]);
});

test("shallow focus is kept; a picture with nothing in focus, or focused behind its subject, is not", async () => {
  await using lib = await shoot({
    shallow: [CAR, { blur: 6, except: MIDDLE, time: 0 }],
    blurred: [LEAF, { blur: 5, time: 100 }],
    behind: [FLOWERS, { blur: 3, only: MIDDLE, time: 200 }],
    subject: [FLOWERS, { blur: 3, except: MIDDLE, time: 201 }],
  });
  const { picks, flawed } = await lib.run("index.cull", { set: "all" });
  assert.deepEqual(await lib.names(picks), ["shallow", "subject"]);
  assert.deepEqual(flawed, [{ id: lib.idOf("blurred"), reason: "nothing is in focus" }]);
});

test("a bracket is kept whole, whether told by compensation, shutter speed or pictures alone", async () => {
  await using lib = await shoot(Object.fromEntries([-2, 0, 2].flatMap((stops, at) => [
    [`bias${at}`, [CAIRN, { stops, bias: stops, time: at }]],
    [`manual${at}`, [FLOWERS, { stops, shutter: `1/${200 * 2 ** -stops}`, time: 10 + at }]],
    [`bare${at}`, [CAR, { stops }]],
  ])));
  const { groups, counts } = await lib.run("index.cull", { set: "all" });
  assert.deepEqual(groups.map(({ kind, ids }) => [kind, ids.length]), Array(3).fill(["bracket", 3]));
  assert.partialDeepStrictEqual(counts, { picks: 9, rejects: 0 });
});

test("one misexposed frame in a burst, or a retake minutes later, is no bracket", async () => {
  await using lib = await shoot({
    dark: [CAIRN, { stops: -2, bias: -2, shutter: "1/1000", time: 0 }],
    good: [CAIRN, { time: 1 }],
    shaken: [CAIRN, { shake: 9, shutter: "1/15", time: 1 }],
    bright: [FLOWERS, { stops: 2, bias: 2, time: 100 }],
    retake: [FLOWERS, { time: 220 }],
  });
  assert.deepEqual(await lib.names((await lib.run("index.cull", { set: "all" })).picks), ["good", "retake"]);
});

test("a virtual copy shares its photo's fate, and a copy made years later is a duplicate", async () => {
  await using lib = await shoot({
    first: [CAR, { time: 0 }],
    other: [LEAF, { time: 5 }],
    later: [CAR, { time: 9e7, blur: 1 }],
  });
  const { ids: [copy] } = await lib.run("photo.virtualCopy", { id: lib.idOf("first") });
  const { groups: [group], rejects } = await lib.run("index.cull", { set: "all" });
  assert.deepEqual([group.kind, group.ids], ["duplicates", [lib.idOf("first"), copy, lib.idOf("later")]]);
  assert.deepEqual(await lib.names(rejects), ["later"]);
});

test("a frame is not rejected from under its crop, nor a retouched file beside its original", async () => {
  await using lib = await shoot({
    sharp: [CAR, { time: 0 }],
    cropped: [CAR, { time: 1, blur: 1 }],
    soft: [CAR, { time: 2, blur: 1 }],
    leaf: [LEAF, { time: 100 }],
    "leaf-Enhanced-NR-Edit-2": [LEAF, { time: 100, blur: 1 }],
  });
  const { ids: [copy] } = await lib.run("photo.virtualCopy", { id: lib.idOf("cropped") });
  await lib.run("crop.set", { id: copy, rect: [0.3, 0, 0.7, 1] });
  const { groups, rejects } = await lib.run("index.cull", { set: "all" });
  assert.deepEqual(await lib.names(rejects), ["soft"]);
  assert(groups[0].reasons.includes(`${lib.idOf("cropped")}: kept, as another version of it is a pick`));
});

test("a raw and its JPEG in another folder are both kept, and so is a video; a second copy is not", async () => {
  await using lib = await shoot({
    "card1/car": [CAR, { time: 0 }],
    "card2/car": [CAR, { time: 0, blur: 1 }],
    "card1/leaf": [LEAF, { time: 100 }],
    "card2/leaf": [LEAF, { time: 100, blur: 1 }],
    clip: [CAIRN, { time: 200, blur: 8 }],
  });
  const details = lib.catalog.details.bind(lib.catalog);
  const typeOf = (path) => /card1.car/.test(path) ? "raw" : /clip\.jpg/.test(path) ? "video" : "jpeg";
  lib.catalog.details = async (ids) => (await details(ids)).map((it) => ({ ...it, fileType: typeOf(it.path) }));
  const { picks, rejects } = await lib.run("index.cull", { set: "all" });
  assert.deepEqual([await lib.names(picks), await lib.names(rejects)], [["car", "car", "leaf", "clip"], ["leaf"]]);
});

test("similar photos are found without a model, and an unreadable photo is named while the rest go on", async () => {
  await using lib = await shoot({
    car: [CAR],
    leaf: [LEAF],
    broken: [CAIRN],
    flowers: [FLOWERS],
    again: [CAR, { shift: [0.03, -0.02], stops: 1 }],
  });
  lib.write("in/broken.jpg", "no longer a photo");
  const found = await lib.run("index.similar", { id: lib.idOf("car") });
  assert.partialDeepStrictEqual(found, { by: "look", total: 3, notIndexed: 1, failed: [{ id: lib.idOf("broken") }] });
  assert.equal(found.photos[0].fileName, "again.jpg");
  assert(found.photos[0].score > 0.7 && found.photos[1].score < 0.5);
  await assert.rejects(lib.run("index.similar", { id: lib.idOf("broken") }), /cannot be compared/);
  await assert.rejects(lib.run("index.similar", { id: lib.idOf("car"), by: "content" }), /Run analyze_photos/);
  const { counts, notIndexed } = await lib.run("index.cull", { set: "all" });
  assert.deepEqual([counts.picks + counts.rejects + counts.undecided, notIndexed], [4, 1]);
});

test("only what an edit or a new file has changed is analysed again, and an offline photo keeps its own", async () => {
  await using lib = await shoot({ car: [CAR], leaf: [LEAF], cairn: [CAIRN] });
  const analyse = async () => {
    const { analysed, upToDate } = await lib.run("index.analyze", { set: "all", tasks: ["cull"] });
    return [analysed, upToDate];
  };
  const brightness = async () => (await lib.run("photo.inspect", { id: lib.idOf("car") })).photos[0].index.brightness;
  assert.deepEqual(await analyse(), [3, 0]);
  const before = await brightness();
  await lib.run("photo.rate", { set: "all", rating: 3 });
  Deno.removeSync(lib.at("in/cairn.jpg"));
  assert.deepEqual(await analyse(), [0, 3]);
  await lib.run("develop.set", { id: lib.idOf("car"), values: { "light.exposure": 1 } });
  copyFileSync(lib.at("in/car.jpg"), lib.at("in/leaf.jpg"));
  assert.deepEqual(await analyse(), [2, 1]);
  assert(await brightness() > before + 0.05);
});
