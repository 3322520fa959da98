import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { withVips } from "../../../engine/image/vips.ts";
import { testOnBothHosts } from "../../support/both_hosts.ts";
import { sharedSample, withoutShared } from "../../support/shared.ts";
import { CAMERA_SCENES, loadScene, writeFrame } from "./frames.ts";

const person = (name: string) => loadScene(sharedSample(`people/${name}.jpg`));

/** Imports a folder, and answers a function that gives the names of the photos in a set or a list of ids. */
async function importAll(agent, folder: string) {
  const { set } = await agent.tool("import", { paths: [folder] });
  const { photos } = await agent.tool("get_set", { set });
  const nameOf = (id: number) => photos.find((photo) => photo.id === id).fileName.replace(".jpg", "");
  return async (of: string | number[]) =>
    (Array.isArray(of) ? of : (await agent.tool("get_set", { set: of })).photos.map(({ id }) => id)).map(nameOf).sort();
}

testOnBothHosts("culling goes by faces and eyes", async (agent, at) => {
  const two = await person("two-people");
  const faces = [[0.15, 0, 0.42, 0.42], [0.62, 0, 0.92, 0.45]];
  const takes = {
    // She moves her head between the frames.
    blink: [await person("closed_056"), { time: 0 }],
    open: [await person("open_231"), { time: 1 }],
    smile: [await person("open_251"), { time: 2 }],
    "focus-behind": [two, { time: 100, blur: 2.5, only: faces }],
    "focus-on-faces": [two, { time: 101, blur: 2.5, except: faces }],
    asleep: [await person("closed_066"), { time: 5000, shift: [0.03, 0] }],
  };
  for (const [name, [scene, take]] of Object.entries(takes)) await writeFrame(at(`in/${name}.jpg`), scene, take);
  const names = await importAll(agent, at("in"));
  const { groups, picks, rejects, undecided, doubtful } = await agent.tool("cull_photos", { set: "all" });
  assert.deepEqual([await names(groups[0].ids), groups[0].kind], [["blink", "open", "smile"], "burst"]);
  assert.deepEqual(await names(rejects), ["blink", "focus-behind"]);
  assert.match(groups[0].reasons.at(-1), /eyes closed/);
  assert.match(groups[1].reasons.at(-1), /softer face/);
  const [best] = await names([groups[0].best]);
  assert.deepEqual(await names(picks), ["focus-on-faces", best]);
  assert.deepEqual(await names(undecided), ["asleep", best === "open" ? "smile" : "open"]);
  assert.equal(doubtful[0].reason, "eyes closed");
  assert.equal((await agent.tool("list_people")).total, 0);
}, { ignore: withoutShared });

testOnBothHosts("copies are told from frames of a burst, and the best file is named", async (agent, at) => {
  const [car, leaf] = [await loadScene(CAMERA_SCENES[0]), await loadScene(CAMERA_SCENES[1])];
  const original = await writeFrame(at("in/car.jpg"), car, { time: 0 });
  await writeFrame(at("in/car-next.jpg"), car, { time: 1 });
  await writeFrame(at("in/leaf.jpg"), leaf, { time: 900 });
  await writeFrame(at("in/leaf-same-second.jpg"), leaf, { time: 900, shift: [0.001, 0] });
  // Import leaves exact copies out, so this one becomes a copy afterwards.
  const copy = await writeFrame(at("in/old/car copy.jpg"), car, { time: 0, blur: 3 });
  await withVips((vips) => {
    const image = vips.Image.newFromBuffer(Deno.readFileSync(original));
    Deno.writeFileSync(at("in/old/resaved.jpg"), image.writeToBuffer(".jpg", { Q: 55 }));
    Deno.writeFileSync(at("in/old/small.jpg"), image.resize(0.4).writeToBuffer(".jpg", { Q: 75 }));
  });
  const names = await importAll(agent, at("in"));
  copyFileSync(original, copy);
  const { groups: [group, ...others], copies } = await agent.run("index.duplicates", { set: "all" });
  assert.deepEqual([await names([group.best]), await names(copies), others], [
    ["car"],
    ["car copy", "resaved", "small"],
    [],
  ]);
  assert.deepEqual(group.reasons.map((it) => /an? (\S+) copy/.exec(it)![1]), ["exact", "re-saved", "smaller"]);

  const { groups, rejects, undecided } = await agent.tool("cull_photos", { set: "all" });
  assert.deepEqual(groups.map(({ kind, ids }) => [kind, ids.length]), [["burst", 2], ["burst", 2], ["duplicates", 4]]);
  assert.deepEqual([await names(rejects), (await names(undecided)).length], [await names(copies), 2]);
}, { ignore: withoutShared });
