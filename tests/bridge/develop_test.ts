import assert from "node:assert/strict";
import { BANDS, CONTROLS } from "../../engine/develop/controls.ts";
import { startRig } from "../lightroom/rig.ts";
import { addPreset, developSettings } from "../lightroom/sdk/develop.ts";
import { select } from "../lightroom/sdk/selection.ts";

Deno.test("developing in Lightroom", async (t) => {
  await using rig = await startRig({ synthetic: 64 });
  const { app, agent, app: { catalog } } = rig;
  const ids = await rig.ids();
  const [raw, , jpeg] = catalog.photos;
  const [rawId, , jpegId] = ids;
  const apply = (id, values, more) => agent.tool("apply_develop_settings", { id, values, ...more });
  const settings = async (id) => (await agent.tool("get_develop_settings", { id })).settings;

  /** Runs `work`, undoes `steps`, and checks that Lightroom's settings are as they were. */
  async function thereAndBack(photo, work, steps = 1) {
    const before = developSettings(photo);
    await work();
    assert.notDeepEqual(developSettings(photo), before);
    assert.equal((await agent.tool("undo", { steps })).left, undefined);
    assert.deepEqual(developSettings(photo), before);
  }

  await t.step("untouched photos are not edited, whatever switches Lightroom lists", async () => {
    assert((await agent.tool("find_photos_in_catalog")).photos.every(({ edited }) => !edited));
  });

  await t.step("every control arrives under either name, and is undone", async () => {
    for (const [photo, id, name, monochrome] of [[raw, rawId, "id", false], [jpeg, jpegId, "adobe", true]]) {
      const foreign = photo.isRaw ? /^wb\.(warmth|tintShift)/ : /^wb\.(temp|tint)$/;
      const hidden = monochrome ? /^(mixer|color)\./ : /^bw\./;
      const controls = CONTROLS.filter(({ id }) => !foreign.test(id) && !hidden.test(id));
      const valueOf = ({ min, max, isSwitch }) => isSwitch ? 1 : min + (max - min) * 0.625;
      await thereAndBack(photo, async () => {
        const values = Object.fromEntries(controls.map((control) => [control[name], valueOf(control)]));
        assert.equal((await apply(id, values, { settings: { bw: { enabled: monochrome } } })).ok, true);
        for (const control of controls) assert.equal(photo.develop[control.adobe], valueOf(control), control.id);
      });
    }
  });

  await t.step("each change is a named step with its own snapshot, even within a second", async () => {
    const count = jpeg.snapshots.length;
    for (const exposure of [1, 2]) await apply(jpegId, { "light.exposure": exposure }, { label: "Brighten" });
    assert.deepEqual([jpeg.history.at(-1), catalog.undoSteps.at(-1)], ["Lighthand: Brighten", "Lighthand: Brighten"]);
    assert.deepEqual(jpeg.snapshots.slice(count).map(({ develop }) => develop.Exposure2012), [0, 1]);
    assert.match(jpeg.snapshots.at(-1).name, /^Lighthand [\d :-]+, before: Brighten/);
  });

  await t.step("a value that Lightroom drops is reported", async () => {
    app.faults.droppedKeys = ["Dehaze"];
    const { ok, changed, skipped } = await apply(jpegId, { Dehaze: 30, Texture: 5 });
    app.faults.droppedKeys = [];
    assert.deepEqual([ok, changed], [false, 1]);
    assert.match(skipped[0].reason, /effects\.dehaze.*30 was not kept/);
    assert.match((await apply(jpegId, { "bw.red": 30 })).skipped[0].reason, /bw\.red/);
  });

  await t.step("a raw's warmth counts from as shot, every time", () =>
    thereAndBack(raw, async () => {
      await apply(rawId, { "wb.warmth": 20 });
      const warm = raw.develop.Temperature;
      await apply(rawId, { "wb.warmth": -20 });
      assert(warm > 5200 && raw.develop.Temperature < 5200 && raw.develop.WhiteBalance === "Custom");
    }, 2));

  await t.step("a named light reaches a JPEG as a custom shift", () =>
    thereAndBack(jpeg, async () => {
      await apply(jpegId, undefined, { settings: { wb: { mode: "shade" } } });
      assert(jpeg.develop.IncrementalTemperature > 0 && jpeg.develop.WhiteBalance === "Custom" && !jpeg.ruined);
    }));

  await t.step("point curves arrive flat, and named Custom", () =>
    thereAndBack(jpeg, async () => {
      await apply(jpegId, undefined, { settings: { curve: { red: [[0, 0], [100, 120], [255, 255]] } } });
      const { ToneCurvePV2012Red, ToneCurveName2012 } = jpeg.develop;
      assert.deepEqual([ToneCurvePV2012Red, ToneCurveName2012], [[0, 0, 100, 120, 255, 255], "Custom"]);
    }));

  await t.step("a crop is given upright, and stored as the file lies", async () => {
    const portrait = Object.assign(catalog.photos[3], { orientation: 6 });
    Object.assign(portrait.raw, { width: 4000, height: 6000 });
    await thereAndBack(portrait, async () => {
      await agent.tool("crop", { id: ids[3], rect: [0, 0, 0.5, 0.25] });
      const { CropLeft, CropTop, CropRight, CropBottom } = portrait.develop;
      assert.deepEqual([CropLeft, CropTop, CropRight, CropBottom], [0, 0.5, 0.25, 1]);
    });
  });

  await t.step("taking back an angle brings back the whole frame", () =>
    thereAndBack(raw, async () => {
      for (const angle of [10, 4]) assert.equal((await apply(rawId, { "crop.angle": angle })).ok, true);
      assert(raw.develop.CropLeft > 0);
    }, 2));

  await t.step("a look is copied to 60 raws and JPEGs, in two gates", async () => {
    const mixer = Object.fromEntries(
      BANDS.flatMap((band, at) => ["hue", "sat", "lum"].map((part, by) => [`mixer.${band}.${part}`, at * 3 + by + 1])),
    );
    await apply(rawId, { ...mixer, "wb.temp": 3000 });
    await agent.tool("crop", { id: rawId, rect: [0.1, 0.1, 0.9, 0.9] });
    const gates = catalog.undoSteps.length;
    const { changed, skipped } = await agent.run("develop.copy", { from: rawId, ids: ids.slice(4) });
    assert.deepEqual([changed, skipped.length, catalog.undoSteps.length - gates], [60, 20, 2]);
    for (const { develop, snapshots, ruined, isRaw } of catalog.photos.slice(4)) {
      assert.equal(Object.keys(develop).filter((key) => /Adjustment/.test(key) && develop[key] > 0).length, 24);
      assert.deepEqual([snapshots.length, ruined, develop.CropLeft], [1, undefined, undefined]);
      assert.equal(develop.Temperature, isRaw ? 3000 : undefined);
    }
  });

  await t.step("a reset keeps the sharpening that Lightroom gives every raw", async () => {
    await apply(rawId, { Sharpness: 90 });
    await agent.run("develop.reset", { id: rawId });
    const [{ edited }] = (await agent.tool("get_photo_details", { id: rawId })).photos;
    assert.deepEqual([developSettings(raw).Sharpness, edited], [40, false]);
  });

  await t.step("a preset whose name is in two folders is refused with both", async () => {
    addPreset(app, "Film", "Matte", { Blacks2012: 40, Look: { Name: "Vintage" }, LensProfileEnable: 1 });
    addPreset(app, "Portraits", "Matte", { Texture: -20 });
    const steps = catalog.undoSteps.length;
    assert.match(await agent.refusal("apply_preset", { id: rawId, preset: "Matte" }), /Film.*Portraits/);
    assert.equal(catalog.undoSteps.length, steps);
    const { presets } = await agent.run("presets.list", { filter: "Portraits Matte" });
    await thereAndBack(raw, async () => {
      await agent.tool("apply_preset", { id: rawId, preset: presets[0].id });
      assert.deepEqual([developSettings(raw).Texture, developSettings(raw).Blacks2012], [-20, 0]);
    });
  });

  await t.step(
    "undoing Lightroom's own preset takes back what we have no control for, too",
    () =>
      thereAndBack(raw, async () => {
        await agent.tool("apply_preset", { id: rawId, preset: app.presetFolders[0].presets[0].uuid, amount: 50 });
        assert.deepEqual([raw.develop.Blacks2012, raw.develop.Look], [20, { Name: "Vintage" }]);
      }),
  );

  await t.step("a profile that Lightroom will not clear is named, and the undo still finishes", async () => {
    await agent.tool("apply_preset", { id: ids[6], preset: app.presetFolders[0].presets[0].uuid });
    app.faults.droppedKeys = ["Look"];
    const { left } = await agent.tool("undo");
    app.faults.droppedKeys = [];
    assert.deepEqual([left.map(({ what }) => what), catalog.photos[6].develop.Blacks2012], [[
      "adobe.Look",
      "cameraProfile",
    ], 0]);
  });

  await t.step("the masks that a preset brings are undone", () =>
    thereAndBack(catalog.photos[5], async () => {
      addPreset(app, "Adaptive", "Sky", { MaskGroupBasedCorrections: [{ What: "Correction" }] });
      assert.deepEqual((await agent.tool("apply_preset", { id: ids[5], preset: "Sky" })).cannotUndo, undefined);
    }));

  await t.step("the user's masks, spots and profile are told, and outlast every edit and its undo", async () => {
    const [photo, id] = [catalog.photos[9], ids[9]];
    const own = {
      MaskGroupBasedCorrections: [{ CorrectionName: "Sky" }, { CorrectionName: "Face" }],
      RetouchAreas: [{ SpotType: "heal" }],
      RetouchInfo: [{ spotType: "heal" }],
      Look: { Name: "Adobe Color" },
      LensBlur: { Active: true },
      DepthMapInfo: { DepthSource: 2 },
    };
    photo.develop = { ...photo.develop, ...own };
    const { masks, spots } = await settings(id);
    assert.deepEqual(masks.map(({ name }) => name), ["Sky", "Face"]);
    assert.deepEqual(spots, { count: 1, readOnly: true });
    const updates = app.calls.get("LrPhoto.updateAISettings");
    await thereAndBack(photo, async () => {
      await apply(id, { Texture: 9 });
      await agent.run("develop.reset", { id, groups: ["effects", "light"] });
      assert.match((await agent.run("develop.reset", { id, groups: ["spots"] })).skipped[0].reason, /not write spots/);
      await agent.run("develop.copy", { from: jpegId, id });
      await agent.tool("apply_preset", { id, preset: app.presetFolders[1].presets[0].uuid });
      assert.partialDeepStrictEqual(photo.develop, own);
    }, 4);
    assert.equal(app.calls.get("LrPhoto.updateAISettings"), updates);
  });

  await t.step("undo gives back the user's tilted crop to the last digit", () => {
    // Wider than the picture when straightened, so our own form cannot hold it.
    const crop = {
      CropLeft: 0.0312345,
      CropTop: 0.0123456,
      CropRight: 0.9612345,
      CropBottom: 0.9812345,
      CropAngle: 29,
    };
    const photo = catalog.photos[10];
    photo.develop = { ...photo.develop, ...crop };
    return thereAndBack(photo, () => agent.tool("crop", { id: ids[10], rect: [0.3, 0.3, 0.6, 0.6], angle: 0 }));
  });

  await t.step("a JPEG that tells no white balance is still no raw, and no hidden tint wakes", async () => {
    const photo = Object.assign(catalog.photos[11], { asShotUnknown: true, develop: { IncrementalTint: 40 } });
    assert.match((await apply(ids[11], { "wb.temp": 4000 })).skipped[0].reason, /for raws/);
    await apply(ids[11], { "wb.warmth": 10 });
    assert.deepEqual([photo.ruined, photo.develop.IncrementalTint], [undefined, 0]);
  });

  await t.step("a preset's Auto is waited for and undone; what cannot be taken away blocks no undo", async () => {
    addPreset(app, "Film", "Quick", { AutoTone: true, LensProfileName: "Adobe (50 mm)" });
    const { develop } = catalog.photos[12];
    assert.match((await agent.tool("apply_preset", { id: ids[12], preset: "Quick" })).cannotUndo[0], /take away/);
    assert.equal((await settings(ids[12])).light.exposure, 0.3);
    assert.deepEqual((await agent.tool("undo")).left.map(({ what }) => what), ["adobe.LensProfileName"]);
    assert.partialDeepStrictEqual(catalog.photos[12].develop, { ...develop, Exposure2012: 0, AutoTone: false });
  });

  await t.step("a photo whose Auto is pending, or whose process is too old, is left alone", async () => {
    catalog.photos[13].develop = { Exposure2012: -999999 };
    catalog.photos[14].develop = { ProcessVersion: "5.7" };
    const { changed, skipped } = await agent.tool("apply_develop_settings", {
      ids: [ids[13], ids[14]],
      values: { "light.exposure": 1 },
    });
    assert.equal(changed, 0);
    assert.match(skipped.map(({ reason }) => reason).join(), /Auto settings.*process version/);
    assert.equal((await settings(ids[13])).light.exposure, 0);
  });

  await t.step("virtual copies are all made from Develop, and each gets its own snapshot", async () => {
    select(catalog, [raw]);
    app.module = "develop";
    const copies = (await agent.run("photo.virtualCopy", { ids: [ids[15], ids[16]] })).ids;
    assert.deepEqual([copies.length, app.module, catalog.selection], [2, "develop", [raw]]);
    app.module = "library";
    await agent.tool("apply_develop_settings", { ids: [ids[15], copies[0]], values: { Texture: 3 } });
    const [master, copy] = catalog.photos[15].snapshots.slice(-2).map(({ name }) => name);
    assert.equal(copy, `${master} [Copy 1]`);
  });

  await t.step("a snapshot is restored, and the user's view comes back", async () => {
    select(catalog, [raw]);
    await agent.run("snapshot.create", { id: jpegId, name: "Kept" });
    await apply(jpegId, { "light.exposure": -1 });
    await agent.run("snapshot.restore", { id: jpegId, name: "Kept" });
    assert.deepEqual([(await settings(jpegId)).light.exposure, app.module, catalog.selection], [2, "library", [raw]]);
    await agent.tool("undo", { steps: 3 });
    assert(!jpeg.snapshots.some(({ name }) => name === "Kept"));
  });

  await t.step("a video is skipped", async () => {
    catalog.photos[8].raw.fileFormat = "VIDEO";
    assert.match((await apply(ids[8], { Texture: 5 })).skipped[0].reason, /video/);
  });

  await t.step(
    "a slider in a panel that is switched off is not shown or copied, and setting one acts alone",
    async () => {
      const [photo, id] = [catalog.photos[10], ids[10]];
      catalog.photos[11].develop = {};
      photo.develop = { EnableSplitToning: false, SplitToningShadowSaturation: 80, SplitToningBalance: 20 };
      assert.equal((await settings(id)).grading, undefined);
      assert.equal(
        (await agent.tool("command_run", { id: "develop.copy", params: { from: id, id: ids[11] } })).skipped,
        undefined,
      );
      assert.equal(developSettings(catalog.photos[11]).SplitToningShadowSaturation, 0);
      await thereAndBack(photo, async () => {
        assert.equal((await apply(id, { "grading.balance": 5, "grading.global.sat": 10 })).ok, true);
        assert.partialDeepStrictEqual(developSettings(photo), {
          EnableSplitToning: true,
          SplitToningShadowSaturation: 0,
          SplitToningBalance: 5,
          ColorGradeGlobalSat: 10,
        });
      });
    },
  );

  await t.step("a monochrome profile reads as black and white, and goes when that is turned off", async () => {
    const [photo, id] = [catalog.photos[12], ids[12]];
    photo.develop = { Look: { Name: "Adobe Monochrome", Parameters: { ConvertToGrayscale: true } } };
    assert.equal((await settings(id)).bw.enabled, true);
    await apply(id, { "bw.enabled": false });
    assert.deepEqual([(await settings(id)).bw, developSettings(photo).Look], [undefined, []]);
    assert.equal((await agent.tool("undo")).left, undefined);
    assert.equal(developSettings(photo).Look.Name, "Adobe Monochrome");
  });

  await t.step("a copy, a reset and a new preset name what has no control", async () => {
    const [photo, id] = [catalog.photos[43], ids[43]];
    const run = (command, params) => agent.tool("command_run", { id: command, params });
    photo.develop = { Texture: 10, LensBlur: { Active: true, BlurAmount: 50 } };
    assert.match((await run("develop.copy", { from: id, id: ids[44] })).warnings[0], /not copied: Lens Blur\./);
    assert.match((await run("preset.create", { id, name: "Blur" })).warnings[0], /Lens Blur/);
    assert.deepEqual((await agent.tool("apply_preset", { id: ids[45], preset: "Blur" })).unsupported, ["LensBlur"]);
    // Lightroom's own reset would take the spot too, which undo could not bring back.
    photo.develop = { ...photo.develop, RetouchAreas: [{ SpotType: "heal" }] };
    assert.match((await run("develop.reset", { id })).warnings[0], /not reset: Lens Blur\./);
    assert.equal((await run("develop.reset", { id: ids[44] })).warnings, undefined);
  });

  rig.assertClean();
});
