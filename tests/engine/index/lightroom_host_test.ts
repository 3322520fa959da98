import assert from "node:assert/strict";
import { join } from "node:path";
import { addFile } from "../../lightroom/fill.ts";
import { startRig } from "../../lightroom/rig.ts";
import { withoutShared } from "../../support/shared.ts";
import { CAMERA_SCENES, loadScene, writeFrame } from "./frames.ts";

Deno.test("culling works on Lightroom, in the simulator", { ignore: withoutShared }, async () => {
  await using rig = await startRig({
    synthetic: 1,
    async prepare(app) {
      const scene = await loadScene(CAMERA_SCENES.at(-1)!);
      for (const [time, blur] of [2, 0, 1].entries()) {
        await addFile(app.catalog, await writeFrame(join(app.folder, `${time}.jpg`), scene, { time, blur }));
      }
    },
  });
  const [offline, ...burst] = await rig.ids();
  const culled = await rig.agent.tool("cull_photos", { set: "all" });
  assert.partialDeepStrictEqual(culled, { groups: [{ ids: burst, best: burst[1] }], failed: [{ id: offline }] });
  assert.equal((await rig.agent.tool("find_similar_photos", { id: burst[0] })).total, 2);
  assert.equal((await rig.agent.tool("get_status")).index.cull, 3);
  await rig.agent.tool("apply_develop_settings", { id: burst[0], values: { "light.exposure": 1 } });
  const again = await rig.agent.tool("analyze_photos", { ids: burst, tasks: ["cull"] });
  assert.partialDeepStrictEqual(again, { analysed: 1, upToDate: 2 });
  rig.assertClean();
});
