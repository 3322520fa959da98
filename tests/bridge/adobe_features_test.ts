// What only Lightroom can do: its profiles, Upright, Auto, Reset and Denoise.
import assert from "node:assert/strict";
import { scratchLibrary } from "../engine/library/scratch_library.ts";
import { startRig } from "../lightroom/rig.ts";
import { developSettings } from "../lightroom/sdk/develop.ts";

const NIKON = { Sharpness: 24, SharpenRadius: 2, LuminanceSmoothing: 48, CameraProfile: "Camera Standard" };

Deno.test("Adobe's own features", async (t) => {
  await using rig = await startRig({ synthetic: 12, files: 1 });
  const { app, agent, app: { catalog, catalog: { photos } } } = rig;
  for (const photo of photos.slice(0, 2)) photo.defaults = NIKON;
  const ids = await rig.ids();
  const set = (id, settings) => agent.run("develop.set", { id, settings });
  const settings = async (id) => (await agent.run("develop.get", { id })).settings;
  const isEdited = async (id) => (await agent.tool("get_photo_details", { id })).photos[0].edited;
  const undo = async (steps = 1) => assert.equal((await agent.tool("undo", { steps })).left, undefined);

  await t.step("a raw with its camera's own defaults is unedited, and a reset goes back to those", async () => {
    assert.equal(await isEdited(ids[0]), false);
    await set(ids[0], { detail: { sharpenAmount: 90 }, light: { exposure: 1 } });
    await agent.run("develop.reset", { id: ids[0], groups: ["detail"] });
    assert.partialDeepStrictEqual(developSettings(photos[0]), { ...NIKON, Exposure2012: 1 });
    await agent.run("develop.reset", { id: ids[0] });
    assert.deepEqual([await isEdited(ids[0]), app.calls.get("LrApplicationView.switchToModule")], [false, undefined]);
  });

  await t.step("a raw that the user edited is reset by Lightroom, and no default is guessed", async () => {
    photos[1].develop = { Sharpness: 70, Texture: 10, LensBlur: { Active: true }, DepthMapInfo: { DepthSource: 2 } };
    photos[1].editCount++;
    assert.match((await agent.run("develop.reset", { id: ids[1], groups: ["detail"] })).warnings[0], /does not tell/);
    assert.equal((await agent.run("develop.reset", { id: ids[1] })).changed, 1);
    assert.deepEqual([developSettings(photos[1]).Sharpness, await isEdited(ids[1])], [24, false]);
    await undo();
    assert.partialDeepStrictEqual(photos[1].develop, { Sharpness: 70, Texture: 10, LensBlur: { Active: true } });
  });

  await t.step("Adobe's Auto is waited for, and undone", async () => {
    assert.deepEqual(await agent.run("develop.auto", { id: ids[2], adobe: true }), { changed: 1 });
    assert.deepEqual([(await settings(ids[2])).light.shadows, app.module], [35, "library"]);
    await undo();
    assert.equal(developSettings(photos[2]).Shadows2012, 0);
  });

  await t.step("Upright leaves no white corners, and undo takes back the crop that it moved", async () => {
    assert.equal((await set(ids[3], { upright: "vertical" })).ok, true);
    assert.partialDeepStrictEqual(photos[3].develop, { PerspectiveUpright: 4, CropConstrainToWarp: 1, CropLeft: 0.04 });
    await undo();
    assert.partialDeepStrictEqual(photos[3].develop, { PerspectiveUpright: 0, CropConstrainToWarp: 0, CropLeft: 0 });
    photos[3].develop = { PerspectiveUpright: 5 };
    assert.match((await set(ids[3], { upright: "auto" })).skipped[0].reason, /Guided/);
  });

  await t.step("profile, Upright and lens corrections are copied, but no raw's profile to a JPEG", async () => {
    const Look = { Name: "Adobe Landscape", Amount: 1, UUID: "6F9C", Parameters: { Clarity2012: 10 } };
    assert.match((await set(ids[6], { cameraProfile: "Adobe Landscape" })).skipped[0].reason, /develop\.copy/);
    photos[4].develop = { Look };
    await set(ids[4], { upright: "level", optics: { lensProfile: 1, lateralCA: 1 } });
    const { warnings, skipped } = await agent.run("develop.copy", { from: ids[4], ids: [ids[6], ids[5]] });
    assert.deepEqual([warnings, skipped], [undefined, undefined]);
    const corrections = { PerspectiveUpright: 3, LensProfileEnable: 1, AutoLateralCA: 1 };
    assert.partialDeepStrictEqual(developSettings(photos[6]), { ...corrections, Look });
    assert.partialDeepStrictEqual(developSettings(photos[5]), { ...corrections, CameraProfile: "Embedded" });
    assert.deepEqual(developSettings(photos[5]).Look, []);
    await set(ids[6], { cameraProfile: "Camera Neutral" });
    assert.equal((await settings(ids[6])).cameraProfile, "Camera Neutral");
    await undo();
    assert.partialDeepStrictEqual(photos[6].develop, { CameraProfile: "Adobe Standard", Look });
  });

  await t.step("Denoise is a job, reads back, and is undone", async () => {
    const [photo, id] = [photos.at(-1), ids.at(-1)];
    assert.match((await set(id, { denoise: 40 })).skipped[0].reason, /for raws/);
    Object.assign(photo, { isRaw: true }).raw.fileFormat = "RAW";
    assert.equal((await set(id, { denoise: 40 })).ok, true);
    assert.deepEqual([(await settings(id)).denoise, photo.snapshots.length], [40, 1]);
    assert.equal((await agent.tool("get_job")).jobs[0].title, "Set develop settings");
    await undo();
    assert.deepEqual([(await settings(id)).denoise, photo.develop.FilterList, catalog.active], [
      undefined,
      [],
      undefined,
    ]);
  });
  rig.assertClean();
});

Deno.test("a library refuses what only Lightroom renders", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const { changed, skipped } = await lib.run("develop.set", { id: 1, settings: { denoise: 30 } });
  assert.deepEqual([changed, /only on a photo in Lightroom/.test(skipped[0].reason)], [0, true]);
  await assert.rejects(lib.run("photo.render", { id: 1, settings: { denoise: 30 } }), /only on a photo in Lightroom/);
  await assert.rejects(lib.run("develop.auto", { id: 1, adobe: true }), /needs Lightroom/);
});
