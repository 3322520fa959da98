import assert from "node:assert/strict";
import { join } from "node:path";
import { linearToSrgb, srgbToLinear } from "../../../engine/image/color_spaces.ts";
import { stdioAgent } from "../../support/agent.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { sharedPhoto, withoutShared } from "../../support/shared.ts";
import { decodePixels, difference, paintPng } from "../develop/pixels.ts";
import { add } from "./add_photo.ts";

const OPTIONS = { ignore: withoutShared, sanitizeOps: false, sanitizeResources: false };

Deno.test("an agent looks, measures, corrects and retouches", OPTIONS, async (t) => {
  using dir = scratchFolder();
  await using agent = await stdioAgent(["--library", join(dir.path, "library")], { home: dir.path });
  const names = [
    "camera/nikon-d3100-14mp.jpg",
    "colour/car-srgb-reference.png",
    "orientation/landscape-1.jpg",
    "raw/lg-g4.dng",
    "camera/oppo-r7-13mp.jpg",
  ];
  const ids: number[] = [];
  for (const name of names) ids.push(await add(agent, sharedPhoto(name)));
  const [snow, car, falls, raw, rocks] = ids;
  const measure = async (id: number) => (await agent.tool("measure_photos", { id })).photos[0];
  const look = async (id: number, more = {}) =>
    decodePixels((await agent.image("render_photo", { id, size: 200, ...more })).bytes);
  const settingsOf = async (id: number) => (await agent.tool("get_develop", { id })).settings;
  const step = (name: string, fn: () => Promise<void>) =>
    t.step(name, async () => {
      await fn();
      await agent.run("develop.reset", { set: "all" });
    });

  await step("measures are the picture's own", async () => {
    const id = await add(
      agent,
      await paintPng(dir.path, 200, 100, (x) => Array(3).fill(x < 20 ? 0 : x < 160 ? 100 : 255)),
    );
    const { luminance, clipped, cast, saturation } = await measure(id);
    assert.deepEqual([luminance.p5, luminance.p50, luminance.p95], [0, 100, 255]);
    assert.deepEqual([clipped, cast, saturation], [{ highlights: 0.2, shadows: 0.1 }, { warmth: 0, tint: 0 }, 0]);
    const { sharpness } = await measure(falls);
    await agent.tool("set_develop", {
      id: falls,
      values: { "geometry.scale": 150 },
      settings: { crop: { rect: [0.4, 0.4, 0.7, 0.7] } },
    });
    assert((await measure(falls)).sharpness < 0.7 * sharpness);
    const { mimeType, info } = await agent.image("measure_photos", { ids: [car, id], histogram: true });
    assert.deepEqual([mimeType, info.photos.length], ["image/png", 2]);
  });

  await step("auto fixes the dark blue snow and spares good photos", async () => {
    const [before, good] = [await measure(snow), [await look(rocks), await look(falls), await look(car)]];
    await agent.run("develop.auto", { ids: [snow, rocks, falls, car] });
    const after = await measure(snow);
    assert(
      before.cast.warmth < -15 && Math.abs(after.cast.warmth) < 4 && after.luminance.p50 > before.luminance.p50 + 12,
    );
    assert(after.clipped.highlights < 0.005);
    for (const [i, id] of [rocks, falls, car].entries()) {
      assert(difference(good[i], await look(id)).mean < 6, `photo ${id}`);
    }
  });

  await step("white balance follows a picked point or a named light", async () => {
    await agent.run("develop.wb", { id: snow, point: [0.2, 0.7] });
    const grey = (await look(snow)).at(40, 93);
    assert(Math.max(...grey) - Math.min(...grey) <= 3, `${grey}`);
    await agent.run("develop.wb", { id: raw, mode: "shade" });
    assert.deepEqual((await settingsOf(raw)).wb, { temp: 7500, tint: 10, mode: "shade" });
    for (const mode of ["shade", "tungsten"]) {
      await agent.run("develop.wb", { id: raw, mode });
      await agent.run("develop.wb", { id: raw, ...(mode === "tungsten" && { point: [0.75, 0.1] }) });
      // Auto goes back to the camera's balance, which is sound here.
      if (mode === "shade") assert(Math.abs((await settingsOf(raw)).wb.temp - 5014) < 300);
      else assert(Math.abs((await measure(raw)).cast.warmth) < 25);
    }
    assert.match(
      (await agent.run("develop.wb", { id: car, point: [0.8, 0.85] })).warnings[0],
      /could not make it neutral/,
    );
    await agent.tool("set_develop", { id: snow, values: { "light.exposure": 5, "light.whites": 100 } });
    assert.match(await agent.refusal("develop.wb", { id: snow, point: [0.2, 0.7] }), /blown out/);
  });

  await step("match removes at least 80% of a known difference", async () => {
    const spoilt = { "light.exposure": -0.8, "wb.warmth": -30, "wb.tintShift": 12 };
    for (const reference of [falls, raw]) {
      const { ids: [copy] } = await agent.run("photo.virtualCopy", { id: reference });
      await agent.tool("set_develop", { id: copy, values: spoilt });
      const { files: [{ path }] } = await agent.tool("export", { id: copy, dir: dir.path, longEdge: 600 });
      for (const id of [copy, await add(agent, path)]) {
        const apart = async () => difference(await look(id), await look(reference)).mean;
        const before = await apart();
        await agent.run("develop.match", { id, reference });
        assert(await apart() < 0.2 * before, `${before} became ${await apart()}`);
      }
    }
  });

  await step("match follows crops that hold the same subject", async () => {
    const { width, height, at } = await look(car);
    const mirrored = await add(
      agent,
      await paintPng(dir.path, width, height, (x, y) => y < 20 ? [0, 90, 0] : at(width - 1 - x, y)),
    );
    await agent.tool("crop", { id: car, rect: [0, 0.3, 0.4, 1] });
    await agent.tool("crop", { id: mirrored, rect: [0.6, 0.3, 1, 1] });
    const { photos: [{ values }] } = await agent.run("develop.match", { id: mirrored, reference: car });
    assert(Object.values(values).every((it) => Math.abs(Number(it)) < 6), JSON.stringify(values));
  });

  await step("many photos are cropped as one step, but never a selection that was not named", async () => {
    await agent.tool("select_photos", { ids: [car, falls], active: car });
    assert.equal((await agent.tool("crop", { aspect: 2 })).id, car);
    assert.equal((await settingsOf(falls)).crop, undefined);
    assert.equal((await agent.tool("crop", { set: "selection", aspect: 1 })).changed, 2);
    for (const { width, height } of [await look(car), await look(falls)]) assert.equal(width, height);
    assert.equal((await agent.tool("undo")).changed, 2);
  });

  await step("black and white is a value like any other, and the history says what was set", async () => {
    await agent.tool("set_develop", { id: car, values: { "bw.enabled": true, "light.contrast": "20" } });
    assert.equal((await measure(car)).saturation, 0);
    assert.equal((await agent.tool("doc_inspect")).undo, "Set bw.enabled to true, light.contrast to 20");
    assert.match(await agent.refusal("set_develop", { id: car, values: { "light.contrast": true } }), /a number/);
  });

  await step("presets are found by what they are for, and page", async () => {
    assert.match(await agent.refusal("apply_preset", { id: car, preset: "black and white" }), /"classic-mono"/);
    const { presets, nextOffset } = await agent.run("presets.list", { filter: "skin", limit: 1 });
    assert.deepEqual([presets[0].id, nextOffset], ["soft-portrait", 1]);
  });

  await step("match goes by what is not blown, and says when it falls short", async () => {
    const { width, height, at } = await look(rocks);
    const overexposed = async (gain: number) => {
      const blow = (level: number) => Math.round(255 * linearToSrgb(Math.min(1, gain * srgbToLinear(level / 255))));
      return add(agent, await paintPng(dir.path, width, height, (x, y) => at(x, y).map(blow)));
    };
    const [sound, blown, worse, lost] = [
      await overexposed(1),
      await overexposed(2.5),
      await overexposed(8),
      await overexposed(400),
    ];
    const { photos, warnings, skipped } = await agent.run("develop.match", {
      ids: [sound, blown, worse, lost],
      reference: rocks,
    });
    const { "light.exposure": exposure, ...others } = photos[1].values;
    assert(Math.abs(exposure + Math.log2(2.5)) < 0.2, `${exposure}`);
    assert(Object.values(others).every((it) => Math.abs(Number(it)) < 20), JSON.stringify(others));
    assert.deepEqual(Object.keys(photos[2].values).filter((id) => /contrast|saturation/.test(id)), []);
    assert((await measure(worse)).luminance.p95 > 205, "the blown sky is not grey");
    assert.deepEqual(warnings.map((text: string) => Number(/^Photo (\d+): \d+% of it is blown/.exec(text)![1])), [
      blown,
      worse,
    ]);
    assert(skipped.length === 1 && skipped[0].id === lost && /cannot be matched/.test(skipped[0].reason));
    assert.match((await agent.run("develop.match", { id: snow, reference: car })).warnings[0], /too unlike/);
  });

  await step("a contact sheet shows each photo, and names those it cannot", async () => {
    const path = await paintPng(dir.path, 30, 20, () => [1, 2, 3]);
    const gone = await add(agent, path);
    Deno.removeSync(path);
    const { bytes, info } = await agent.image("contact_sheet", { ids: [car, snow, gone], columns: 3 });
    const { at, width } = await decodePixels(bytes);
    assert.deepEqual([info.ids, info.width, info.skipped.map(({ id }: { id: number }) => id)], [
      [car, snow, gone],
      width,
      [gone],
    ]);
    assert(at(400, 300)[0] > at(400, 300)[1] + 100 && at(600, 300).every((level) => level > 170));
    assert.match(await agent.refusal("contact_sheet", { id: car, offset: 1 }), /offset must be below 1/);
  });

  await step("a render can try settings and save a file, and changes nothing", async () => {
    const path = join(dir.path, "try.jpg");
    const { info } = await agent.image("cmd_photo_render", {
      id: car,
      size: 100,
      path,
      settings: { bw: { enabled: true } },
    });
    const [red, green] = (await decodePixels(Deno.readFileSync(info.path))).at(70, 58);
    assert(info.path === path && Math.abs(red - green) < 3 && !(await settingsOf(car)).bw);
    assert.match(
      await agent.refusal("render_photo", { id: car, path: sharedPhoto(names[1]), conflict: "overwrite" }),
      /never overwritten/,
    );
    assert.match(await agent.refusal("render_photo", { id: car, path, format: "png" }), /must end in \.png/);
  });

  await step("masks are added, changed, removed and undone", async () => {
    const plain = await look(snow);
    const { mask } = await agent.run("mask.add", {
      id: snow,
      shapes: [{ kind: "linear", from: [0, 0.2], to: [0, 0.4] }],
      adjust: { exposure: -2 },
    });
    await agent.run("mask.update", { id: snow, mask, invert: true, adjust: { saturation: -100 } });
    const masked = await look(snow);
    assert(masked.at(20, 120)[2] < 120 && masked.at(20, 120)[0] === masked.at(20, 120)[2]);
    assert.deepEqual(masked.at(20, 5), plain.at(20, 5));
    assert.match(await agent.refusal("mask.remove", { id: snow, mask: 9 }), /no mask 9. It has: 1/);
    await agent.run("mask.remove", { id: snow, mask });
    assert.equal(difference(await look(snow), plain).max, 0);
    await agent.tool("undo");
    assert.equal(difference(await look(snow), masked).max, 0);
  });

  await step("a healed spot takes on its surroundings", async () => {
    const sky = (x: number, y: number) => [60 + x / 2, 90 + y / 2, 200].map(Math.round);
    const id = await add(
      agent,
      await paintPng(dir.path, 200, 200, (x, y) => Math.hypot(x - 50, y - 120) < 5 ? [0, 0, 0] : sky(x, y)),
    );
    await agent.tool("crop", { id, rect: [0.1, 0.3, 0.6, 0.8], angle: 5 });
    const { bytes } = await agent.image("render_preview", { id, settings: { crop: null, geometry: null } });
    assert((await decodePixels(bytes)).at(50, 120).every((level) => level < 30), "seen where spot.add takes it");
    await agent.tool("undo");
    const { spot } = await agent.run("spot.add", { id, at: [0.25, 0.6], radius: 0.035 });
    (await look(id)).at(50, 120).forEach((level, c) => assert(Math.abs(level - sky(50, 120)[c]) <= 2));
    await agent.run("spot.remove", { id, spot });
    await agent.run("spot.add", { id, at: [0.25, 0.6], source: [0.75, 0.2], radius: 0.035, mode: "clone" });
    assert.deepEqual((await look(id)).at(50, 120), sky(150, 40));
  });

  await step("presets are applied by amount, made and imported", async () => {
    await agent.tool("apply_preset", { id: car, preset: "Punchy", amount: 50 });
    assert.equal((await settingsOf(car)).light.contrast, 15);
    await agent.tool("crop", { id: car, aspect: 1 });
    const made = await agent.run("preset.create", { id: car, name: "Punchy" });
    assert.deepEqual([made.preset, Object.keys(made.settings)], ["user.punchy", ["light", "color", "effects"]]);
    assert.match(await agent.refusal("preset.create", { id: car, name: "punchy" }), /exists/);
    assert.match(await agent.refusal("apply_preset", { id: snow, preset: "Punchy" }), /"punchy".*"user.punchy"/);
    await agent.tool("apply_preset", { id: snow, preset: "User > Punchy" });
    assert.equal((await settingsOf(snow)).color.vibrance, 15);
    const paths = ["sharpen.lrtemplate", "digikam.xmp"].map((name) => sharedPhoto(`xmp/${name}`));
    const { presets: [imported], failed } = await agent.run("preset.import", { paths });
    await agent.tool("apply_preset", { id: snow, preset: imported.id });
    assert.deepEqual([
      (await settingsOf(snow)).detail.sharpenAmount,
      failed.length,
      (await agent.run("presets.list")).total,
    ], [31, 1, 22]);
  });
});
