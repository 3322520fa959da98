import assert from "node:assert/strict";
import { startRig } from "../lightroom/rig.ts";
import { addPreset, addStockPresets, developSettings } from "../lightroom/sdk/develop.ts";
import { meanBrightness } from "../support/brightness.ts";

const TOP = { kind: "linear", from: [0.5, 0.4], to: [0.5, 0.6] };

const correction = (name, component, more = {}) => ({
  What: "Correction",
  CorrectionID: name.toUpperCase(),
  CorrectionName: name,
  CorrectionActive: true,
  LocalExposure2012: 0.1,
  CorrectionMasks: [{ MaskActive: true, MaskBlendMode: 0, MaskValue: 1, ...component }],
  ...more,
});
const colourRange = (...PointModels) => ({ What: "Mask/RangeMask", CorrectionRangeMask: { Type: 1, PointModels } });
const USERS_OWN = [
  correction("Skin", colourRange("0.1 0.2 0.3 0.5 0.5 0")),
  correction("Future", { What: "Mask/Hologram", Packed: { Depth: [1, 2] } }, { MainCurve: ["0,0", "255,240"] }),
  correction("Hidden", { What: "Mask/Gradient", ZeroX: 0, ZeroY: 0, FullX: 1, FullY: 1 }, { CorrectionActive: false }),
];

Deno.test("masks in Lightroom", async (t) => {
  await using rig = await startRig({ synthetic: 5, files: 1 });
  const { app, agent, app: { catalog } } = rig;
  const ids = await rig.ids();
  const stored = (photo) => developSettings(photo).MaskGroupBasedCorrections;
  const listed = async (id) => (await agent.run("develop.get", { id })).settings.masks;
  const add = (id, shapes, more) => agent.run("mask.add", { id, shapes, adjust: { exposure: -2 }, ...more });

  await t.step("each kind of shape arrives in Adobe's form, reads back as given, and is undone", async () => {
    const kinds = {
      "Mask/Gradient": TOP,
      "Mask/CircularGradient": { kind: "radial", center: [0.4, 0.5], radius: [0.2, 0.3], angle: 20, invert: true },
      "Mask/Aggregate": { kind: "brush", points: [[0.1, 0.1], [0.3, 0.2], [0.5, 0.5]], size: 0.03 },
      "Mask/RangeMask": { kind: "luminance", range: [60, 100] },
    };
    const found = ["sky", "subject", "background", "person"].map((kind) => ["Mask/Image", { kind }]);
    const all = [...Object.entries(kinds), ...found];
    for (const [, shape] of all) assert.equal((await add(ids[0], [shape])).skipped, undefined, shape.kind);
    const [photo] = catalog.photos;
    assert.deepEqual(stored(photo).map(({ CorrectionMasks: [{ What }] }) => What), all.map(([what]) => what));
    assert(stored(photo).slice(4).every(({ CorrectionMasks: [{ MaskDigest }] }) => MaskDigest));
    assert.deepEqual([stored(photo)[0].LocalExposure2012, photo.snapshots.length], [-0.5, 8]);
    assert.deepEqual((await listed(ids[0])).map(({ shapes }) => shapes[0]), all.map(([, shape]) => shape));
    assert.equal((await agent.tool("undo", { steps: 8 })).left, undefined);
    assert.deepEqual(stored(photo), []);
  });

  await t.step("a mask shows in the picture", async () => {
    const brightness = async () => meanBrightness((await agent.image("view_photo", { id: ids[5] })).bytes);
    const before = await brightness();
    await add(ids[5], [TOP]);
    assert(await brightness() < before - 15);
  });

  await t.step("the user's masks are listed, keep their numbers, and come through untouched", async () => {
    const [photo, id] = [catalog.photos[1], ids[1]];
    photo.develop = { MaskGroupBasedCorrections: structuredClone(USERS_OWN) };
    assert.partialDeepStrictEqual(await listed(id), [
      { id: 1, name: "Skin", shapes: [], adjust: { exposure: 0.4 } },
      { id: 2, name: "Future", shapes: [] },
      { id: 3, hidden: true },
    ]);
    await add(id, [TOP]);
    await agent.run("mask.update", { id, mask: 4, shapes: [{ kind: "sky" }], adjust: { contrast: 10 } });
    assert.deepEqual(stored(photo).slice(0, 3), USERS_OWN);
    await agent.run("mask.update", { id, mask: 2, adjust: { shadows: 30 } });
    assert.partialDeepStrictEqual(stored(photo)[1], { ...USERS_OWN[1], LocalShadows2012: 0.3 });
    await agent.run("mask.remove", { id, mask: 1 });
    assert.deepEqual((await listed(id)).map(({ id }) => id), [2, 3, 4]);
    assert.equal((await agent.tool("undo", { steps: 4 })).left, undefined);
    assert.deepEqual(stored(photo), USERS_OWN);
  });

  await t.step("a mask that the user adds just before the gate is not lost", async () => {
    const photo = catalog.photos[2];
    const theirs = { MaskGroupBasedCorrections: [USERS_OWN[1]] };
    app.faults.call = (name) => void (name === "Simulator.enterGate" && (photo.develop = theirs));
    const { skipped } = await add(ids[2], [TOP]);
    app.faults.call = undefined;
    assert.match(skipped[0].reason, /changed in Lightroom meanwhile/);
    assert.deepEqual(stored(photo), [USERS_OWN[1]]);
  });

  await t.step("no colour range is made, and a list with one of two samples is never written", async () => {
    const gates = catalog.undoSteps.length;
    const { changed, skipped } = await add(ids[0], [{ kind: "color", hue: 200 }], { dryRun: true });
    assert.deepEqual([changed, /colour range/.test(skipped[0].reason)], [0, true]);
    catalog.photos[3].develop = { MaskGroupBasedCorrections: [correction("Two", colourRange("0 0 0", "1 1 1"))] };
    assert.match((await add(ids[3], [TOP])).skipped[0].reason, /several samples/);
    assert.equal(catalog.undoSteps.length, gates);
  });

  await t.step("a mask that we cannot describe is not copied as an empty one", async () => {
    const { skipped } = await agent.run("develop.copy", { from: ids[1], id: ids[0], groups: ["masks"] });
    assert.deepEqual([/cannot be given/.test(skipped[0].reason), stored(catalog.photos[0])], [true, []]);
  });

  await t.step("a sky that Lightroom does not find is reported", async () => {
    catalog.photos[4].absent = [2];
    assert.match((await add(ids[4], [{ kind: "sky" }])).skipped[0].reason, /found nothing/);
    assert.equal((await listed(ids[4]))[0].notFound, true);
  });

  await t.step("a turn leaves Lightroom's masks and crop as they are stored, and turns what is listed", async () => {
    const [photo, id] = [catalog.photos[1], ids[1]];
    await add(id, [TOP]);
    await agent.tool("crop", { id, rect: [0.2, 0.2, 0.7, 0.9], angle: 3 });
    const [before, listedBefore] = [developSettings(photo), await agent.run("develop.get", { id })];
    assert.deepEqual(await agent.run("photo.rotate", { id }), { changed: 1 });
    assert.deepEqual(developSettings(photo), { ...before, orientation: "BC" });
    const { rotation, masks } = (await agent.run("develop.get", { id })).settings;
    assert.deepEqual([rotation, masks[3].shapes[0].from], [90, [0.6, 0.5]]);
    assert.equal((await agent.tool("undo")).left, undefined);
    assert.deepEqual([developSettings(photo), await agent.run("develop.get", { id })], [before, listedBefore]);
  });
  rig.assertClean();
});

for (const version of ["15.3", "14.2"]) {
  Deno.test(`pending AI settings never reach an export, in Lightroom ${version}`, async (t) => {
    await using rig = await startRig({ files: 4, version, timing: { computing: 600 } });
    const { app, agent, app: { catalog } } = rig;
    const ids = await rig.ids();
    const exportOne = (id) => agent.tool("export", { id, dir: `${app.folder}/Out`, longEdge: 64 });
    const blurred = () => ({ LensBlur: { Active: true } });

    await t.step("a preset's Lens Blur or adaptive profile is computed before the call answers", async () => {
      addStockPresets(app);
      addPreset(app, "Profiles", "Adaptive Color", { Look: { Name: "Adaptive Color" } });
      for (const preset of ["Subtle", "Adaptive Color"]) {
        assert.deepEqual((await agent.tool("apply_preset", { id: ids[0], preset })).skipped, undefined);
      }
      assert(catalog.photos[0].develop.DepthMapInfo && catalog.photos[0].develop.AILook);
      await agent.image("view_photo", { id: ids[0] });
      assert.equal((await agent.tool("undo", { steps: 2 })).left, undefined);
    });

    await t.step("the user's own pending settings are updated first", async () => {
      catalog.photos[1].develop = blurred();
      assert.equal((await exportOne(ids[1])).files.length, 1);
    });

    await t.step("without its models, or read-only, the photo is left out with the reason", async () => {
      catalog.photos[2].develop = blurred();
      Object.assign(catalog.photos[3], { isRaw: true }).raw.fileFormat = "RAW";
      app.faults.noModels = true;
      assert.match(JSON.stringify(await exportOne(ids[2]).catch((error) => error.message)), /has not updated its AI/);
      const { warnings } = await agent.run("develop.set", {
        id: ids[3],
        settings: { cameraProfile: "Adaptive Color" },
      });
      assert.match(warnings[0], /has not updated its AI/);
      app.prefs.readOnly = true;
      await rig.told({ readOnly: true });
      assert.match(JSON.stringify(await exportOne(ids[2]).catch((error) => error.message)), /read-only does not allow/);
    });

    if (version === "14.2") {
      await t.step("masks are not written where nobody has seen that work", async () => {
        const { skipped } = await agent.run("mask.add", { id: ids[3], shapes: [TOP], adjust: {}, dryRun: true });
        assert.match(skipped[0].reason, /only in Lightroom Classic 15\.3.*this is 14\.2/);
        catalog.photos[0].develop = { MaskGroupBasedCorrections: [USERS_OWN[2]] };
        assert.deepEqual(
          await agent.run("photo.rotate", { id: ids[0], dryRun: true }).then((it) => it.skipped),
          undefined,
        );
      });
    }
    rig.assertClean();
  });
}
