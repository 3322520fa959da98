import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readContainer } from "../../engine/image/header/read_container.ts";
import { tagNumbers } from "../../engine/image/header/tiff_directory.ts";
import { addCopies, startRig, writePhoto } from "../lightroom/rig.ts";
import { removePhoto } from "../lightroom/sdk/catalog.ts";
import { setDevelop } from "../lightroom/sdk/develop.ts";
import { addWatermark } from "../lightroom/sdk/export.ts";
import { meanBrightness } from "../support/brightness.ts";
import { eventually } from "../support/eventually.ts";

Deno.test("pictures and files in Lightroom", async (t) => {
  await using rig = await startRig({ synthetic: 1, files: 3 });
  const { app, agent, app: { catalog, folder } } = rig;
  const [offline, ...ids] = await rig.ids();
  const brightness = async (tool, args) => meanBrightness((await agent.image(tool, args)).bytes);

  await t.step("looking uses Lightroom's previews, and exports only what was just edited, saying so", async () => {
    await agent.tool("update_photos", { id: ids[0], rating: 2 });
    const [sheet, view] = [await brightness("contact_sheet", { ids }), await brightness("view_photo", { id: ids[0] })];
    await agent.tool("measure_photos", { ids });
    assert.deepEqual([app.exports.length, catalog.photos[1].isExported], [0, undefined]);
    await agent.tool("apply_develop_settings", { id: ids[0], values: { "light.exposure": 2 } });
    assert(await brightness("view_photo", { id: ids[0] }) > view + 30);
    assert(await brightness("contact_sheet", { ids }) > sheet + 5);
    assert.match((await agent.tool("measure_photos", { ids })).warnings[0], /marks such a photo as exported/);
    assert.equal(app.exports.length, 3);
  });

  await t.step("a preview that is too small, or older than the user's edit, is not used", async () => {
    const exports = app.exports.length;
    const [small] = await addCopies(app, 1);
    const [smallId] = await rig.ids([small]);
    app.faults.largestPreview = 160;
    assert.equal((await agent.image("view_photo", { id: smallId })).info.width, 480);
    app.faults.largestPreview = Infinity;
    removePhoto(catalog, small);
    Deno.removeSync(small.path);
    const before = await brightness("view_photo", { id: ids[2] });
    setDevelop(catalog.photos[3], { Exposure2012: -1 }, "Exposure");
    assert(await brightness("view_photo", { id: ids[2] }) < before - 10);
    assert.equal(app.exports.length, exports + 2);
  });

  await t.step("read-only, looking never exports", async () => {
    const exports = app.exports.length;
    app.prefs.readOnly = true;
    await rig.told({ readOnly: true });
    assert.match((await agent.image("view_photo", { id: ids[2] })).info.warnings[0], /a minute behind/);
    app.prefs.readOnly = false;
    await rig.told({ readOnly: false });
    assert.equal(app.exports.length, exports);
  });

  await t.step("before puts the unedited photo beside the edited one", async () => {
    const [edited, plain] = [
      await brightness("view_photo", { id: ids[0] }),
      await brightness("view_photo", { id: ids[1] }),
    ];
    const { bytes, info } = await agent.image("render_preview", { id: ids[0], before: true });
    assert.deepEqual([info.width, info.height], [966, 320]);
    assert(Math.abs(await meanBrightness(bytes) - (edited + plain) / 2) < 4);
  });

  await t.step("measuring sees the edit, and names an offline photo", async () => {
    const { photos, skipped } = await agent.tool("measure_photos", { ids: [ids[0], ids[1], offline] });
    assert(photos[0].luminance.p50 > photos[1].luminance.p50, JSON.stringify(photos));
    assert.match(skipped[0].reason, /missing or offline/);
    assert.match(await agent.refusal("view_photo", { id: offline }), /missing or offline/);
  });

  await t.step("an export has the size and format asked for, whatever the user last exported", async () => {
    const dir = join(folder, "Out");
    await agent.tool("crop", { id: ids[1], rect: [0, 0, 0.5, 1] });
    const { files, failed } = await agent.tool("export", { ids: [ids[0], offline, ids[1]], dir, shortEdge: 120 });
    assert.deepEqual(files.map(({ width, height }) => [width, height]), [[180, 120], [120, 160]]);
    assert.deepEqual([readdirSync(dir).sort(), failed[0].id], [["shot-0.jpg", "shot-1.jpg"], offline]);
    const { files: [full] } = await agent.tool("export", { id: ids[2], path: join(dir, "a.png"), longEdge: 0 });
    assert.deepEqual([full.width, readFileSync(full.path, "latin1").slice(1, 4)], [480, "PNG"]);
    const { files: [print] } = await agent.tool("export", { id: ids[2], path: join(dir, "a.jpg"), ppi: 300 });
    assert.deepEqual(tagNumbers(readContainer(print.path).exif.main, 0x11a), [300]);
    assert(app.exports.every((settings) => settings.removeLocationMetadata && !settings.useWatermark));
  });

  await t.step("the user's watermark is Lightroom's work, and our text and formats are added after it", async () => {
    const dir = join(folder, "Marked");
    const exported = async (options) => (await agent.tool("export", { id: ids[2], dir, ...options })).files[0];
    const lightness = async (options) => meanBrightness(readFileSync((await exported(options)).path));
    const id = addWatermark(app, 'My "studio"', "Studio");
    assert.match(await agent.refusal("export", { id: ids[2], dir, watermark: { preset: "Mine" } }), /It has: "My/);
    await exported({ watermark: { preset: 'my "studio"' } });
    assert.partialDeepStrictEqual(app.exports.at(-1), { useWatermark: true, watermarking_id: id, format: "JPEG" });

    const plain = await lightness({});
    assert(Math.abs(await lightness({ metadata: "none" }) - plain) < 0.5);
    assert(await lightness({ watermark: { text: "Me", size: 60 } }) > plain + 3);
    const webp = await exported({ format: "webp", colorSpace: "displayP3", longEdge: 240 });
    assert.deepEqual([webp.width, readFileSync(webp.path, "latin1").slice(8, 12)], [240, "WEBP"]);
  });

  await t.step("an export is cropped to another shape after Lightroom has rendered it", async () => {
    const options = { id: ids[2], dir: join(folder, "Square"), aspect: "1:1", longEdge: 200 };
    const { files: [{ width, height }] } = await agent.tool("export", options);
    assert.deepEqual([width, height], [200, 200]);
  });

  await t.step("an original is never a target", async () => {
    const exports = app.exports.length;
    const { path } = catalog.photos[1];
    const original = readFileSync(path);
    await agent.client.callTool({ name: "export", arguments: { id: ids[1], path, conflict: "overwrite" } });
    assert.deepEqual([readFileSync(path), app.exports.length], [original, exports]);
  });

  await t.step("a folder is imported with its sub-folders", async () => {
    const card = join(folder, "Card");
    for (const [at, name] of ["a.jpg", "Day 1/b.jpg", "Day 1/Été/c.jpg"].entries()) {
      await writePhoto(join(card, name), 5 + at);
    }
    await writePhoto(join(card, "again.jpg"), 2);
    Deno.writeTextFileSync(join(card, "broken.jpg"), "not a photo");
    const { imported, duplicates, failed, set, cannotUndo } = await agent.tool("import", {
      paths: [card],
      album: "Card",
    });
    assert.deepEqual([imported, duplicates, failed.length, catalog.photos.length], [3, 1, 1, 7]);
    assert.match(cannotUndo[0], /cannot remove a photo/);
    assert.equal((await agent.tool("get_set", { set })).total, 3);
    assert.equal((await agent.tool("import", { paths: [card] })).imported, 0);
    app.refusals.length = 0;
  });

  await t.step("undoing an import gives its reason once, however many photos stay", async () => {
    const card = join(folder, "Full card");
    for (let seed = 60; seed < 66; seed++) await writePhoto(join(card, `${seed}.jpg`), seed);
    const { set } = await agent.tool("import", { paths: [card] });
    const imported = (await agent.tool("get_set", { set })).photos.map(({ id }) => id);
    const { left, leftTotal } = await agent.tool("undo");
    assert.deepEqual([left.length, left[0].ids.toSorted(), leftTotal], [1, imported.toSorted(), undefined]);
    assert.match(left[0].reason, /cannot remove a photo/);
  });

  await t.step("Photoshop files and videos are imported, in place or as copies, and only once", async () => {
    const psd = (seed) => Uint8Array.from([..."8BPS"].map((it) => it.charCodeAt(0)).concat(0, 1, Array(20).fill(seed)));
    for (const [seed, mode] of [[20, "add"], [30, "copy"], [40, "move"]]) {
      const card = join(folder, `Layers to ${mode}`);
      await writePhoto(join(card, `${mode}.jpg`), seed);
      Deno.writeFileSync(join(card, `${mode}.psd`), psd(seed));
      Deno.writeFileSync(join(card, `alone-${mode}.PSD`), psd(seed + 1));
      Deno.writeFileSync(join(card, `clip-${mode}.mp4`), psd(seed + 2));
      const request = { paths: [card], mode, ...(mode !== "add" && { destination: join(folder, "Filed") }) };
      const { imported, failed, set } = await agent.tool("import", request);
      assert.deepEqual([imported, failed], [4, []], mode);
      const { photos } = await agent.tool("get_photo_details", { set });
      assert.deepEqual(photos.map(({ fileType }) => fileType).sort(), ["jpeg", "psd", "psd", "video"]);
      assert(photos.every(({ path }) => existsSync(path)));
      if (mode !== "move") assert.partialDeepStrictEqual(await agent.tool("import", request), { duplicates: 4 });
    }
  });

  await t.step(
    "a 200-photo export is named by the status, lets calls through, and stops when cancelled",
    async () => {
      await addCopies(app, 200);
      const { set } = await agent.tool("find_photos_in_catalog", { filter: { fileName: "copy-" } });
      const dir = join(folder, "Many");
      app.faults.exportMs = 300;
      const cancel = new AbortController();
      const request = { name: "export", arguments: { set, dir, longEdge: 64 } };
      const call = agent.client.callTool(request, { signal: cancel.signal }).catch(() => {});
      await eventually(async () => {
        const { jobs, busy } = await agent.tool("get_status");
        assert.deepEqual([jobs[0].title, jobs[0].total], ["Export photos", 200]);
        assert.match(busy.with, /Render photos \d+ to \d+ of 200/);
      });
      assert.equal((await agent.tool("update_photos", { id: ids[0], rating: 1 })).changed, 1);
      const sessions = app.calls.get("ExportSession.renditions");
      await eventually(() => assert(app.calls.get("ExportSession.renditions") > sessions));
      cancel.abort();
      await call;
      const begun = app.calls.get("ExportSession.renditions");
      await eventually(async () => assert.equal((await agent.tool("get_status")).jobs, undefined));
      assert.equal((await agent.tool("update_photos", { id: ids[0], rating: 2 })).changed, 1);
      assert.equal(app.calls.get("ExportSession.renditions"), begun, "Lightroom finishes the few in hand, and no more");
      assert.deepEqual(app.refusals, []);
      assert(readdirSync(dir).length < 50);
    },
  );

  await t.step("the server takes its pictures with it", async () => {
    const pictures = join(rig.home, "lightroom", `pictures-${rig.port}`);
    assert(existsSync(pictures));
    await app.quit();
    Deno.kill(rig.runFile().pid, "SIGTERM");
    await eventually(() => assert(!existsSync(pictures)));
  });
  rig.assertClean();
});
