import assert from "node:assert/strict";
import { testOnBothHosts } from "../../support/both_hosts.ts";
import { paintScene } from "../../support/painted_scene.ts";
import { decodePixels, difference, paintPng } from "../develop/pixels.ts";
import { add } from "./add_photo.ts";

testOnBothHosts("corrections do no harm", async (agent, at, _, t) => {
  const scene = async (options = {}) => add(agent, await paintScene(at(""), options));
  const look = async (id: number) => decodePixels((await agent.image("render_photo", { id, size: 120 })).bytes);
  const apart = async (a: number, b: number) => difference(await look(a), await look(b)).mean;
  const sound = await scene();

  await t.step("auto leaves a sound photo alone, and mends a dark blue one once", async () => {
    const spoilt = await scene({ gains: [0.3, 0.38, 0.5] });
    const before = await apart(sound, spoilt);
    assert.equal((await agent.run("develop.auto", { ids: [sound, spoilt] })).changed, 1);
    assert(await apart(sound, spoilt) < 0.35 * before);
    assert.equal((await agent.run("develop.auto", { ids: [sound, spoilt] })).changed, 0);
  });

  await t.step("a dim blue sky keeps its mood, and the answer says so", async () => {
    const id = await add(agent, await paintPng(at(""), 90, 60, (_, y) => [30 + y, 45 + y, 85 + y]));
    for (const command of ["develop.auto", "develop.wb"]) {
      const { warnings, photos: [{ values }] } = await agent.run(command, { id });
      assert.match(warnings[0], /mood/);
      assert(!values["wb.warmth"] && !(values["light.exposure"] > 0.3), JSON.stringify(values));
    }
  });

  await t.step("match finds a close-up in the reference", async () => {
    const rect = [0.45, 0.3, 0.95, 0.85];
    const [same, dark] = [await scene({ rect }), await scene({ rect, gains: [0.56, 0.5, 0.42] })];
    const before = await apart(same, dark);
    const { changed, warnings } = await agent.run("develop.match", { ids: [same, dark], reference: sound });
    assert.deepEqual([changed, warnings], [1, undefined]);
    assert(await apart(same, dark) < 0.15 * before);
  });

  await t.step("match leaves another subject alone, and says why", async () => {
    const id = await add(agent, await paintPng(at(""), 90, 60, (x) => x < 80 ? [20, 60, 10] : [200, 40, 40]));
    const { changed, warnings } = await agent.run("develop.match", { id, reference: sound });
    assert.equal(changed, 0);
    assert.match(warnings[0], /too unlike/);
  });
});

testOnBothHosts("a style follows the examples that are most alike", async (agent, at) => {
  const [green, red] = [[0.3, 1, 0.2], [1, 0.25, 0.2]];
  const scene = async (seed: number, tint: number[]) => add(agent, await paintScene(at(""), { seed, tint }));
  const examples = [await scene(1, green), await scene(2, green), await scene(3, red), await scene(4, red)];
  const ids = [await scene(5, green), await scene(6, red)];
  const looks = [{ "effects.clarity": 40 }, { "color.vibrance": -30 }];
  const edit = (from: number, to: number) =>
    agent.tool("set_develop", { each: examples.map((id, i) => ({ id, values: looks[i >> 1] })).slice(from, to) });
  await edit(0, 2);
  assert.match(await agent.refusal("develop.style", { ids, from: "all" }), /at least 3 edited photos/);
  await edit(2, 4);

  const { photos } = await agent.run("develop.style", { ids, from: "all", dryRun: true });
  assert.deepEqual(photos.map((it: { examples: number[] }) => it.examples.toSorted()), [
    examples.slice(0, 2),
    examples.slice(2),
  ]);
  const settingsOf = async (id: number) => (await agent.tool("get_develop", { id })).settings;
  assert.equal((await settingsOf(ids[0])).effects.clarity, 0);
  await agent.run("develop.style", { ids, from: "all" });
  const given = [await settingsOf(ids[0]), await settingsOf(ids[1])];
  assert.deepEqual(given.map(({ effects, color }) => [effects.clarity, color.vibrance]), [[40, 0], [0, -30]]);

  // The style is one step, and so was each call with `each`.
  assert.deepEqual([(await agent.tool("undo")).changed, (await agent.tool("undo")).changed], [2, 2]);
});
