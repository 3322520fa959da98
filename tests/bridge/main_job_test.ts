import assert from "node:assert/strict";
import { addFolder } from "../lightroom/fill.ts";
import { startRig } from "../lightroom/rig.ts";
import { stdioAgent } from "../support/agent.ts";
import { meanBrightness } from "../support/brightness.ts";
import { sharedPhoto, withoutShared } from "../support/shared.ts";

Deno.test("through the relay, a camera's photo is found, rated, brightened, seen and put back", {
  ignore: withoutShared,
}, async () => {
  await using rig = await startRig({ prepare: (app) => addFolder(app.catalog, sharedPhoto("camera")) });
  await using agent = await stdioAgent(["--connect"], { home: rig.home });
  const { photos: [photo] } = await agent.tool("find_photos_in_catalog", { filter: { camera: "D5000" } });
  const { id } = photo;
  const brightness = async () => meanBrightness((await agent.image("view_photo", { id })).bytes);
  const before = await brightness();

  await agent.tool("update_photos", { id, rating: 4 });
  await agent.tool("apply_develop_settings", { id, values: { "light.exposure": 1 } });
  assert(await brightness() > before + 10);
  const found = await agent.tool("find_photos_in_catalog", { filter: { ratingMin: 4 } });
  assert.deepEqual(found.photos, [{ ...photo, rating: 4, edited: true }]);

  await agent.tool("undo", { steps: 2 });
  // The first picture was Lightroom's preview and this one is an export, so their compression differs.
  assert(Math.abs(await brightness() - before) < 0.2);
  assert.deepEqual((await agent.tool("get_set", { set: found.set })).photos, [photo]);
  rig.assertClean();
});
