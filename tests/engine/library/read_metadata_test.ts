import assert from "node:assert/strict";
import * as fc from "fast-check";
import { writeMetadata } from "../../../engine/files/photo_xmp.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { copyFixture } from "../../format_1/fixtures.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { bag, xmp } from "./photos.ts";
import { openLibrary, scratchLibrary } from "./scratch_library.ts";

/** Photo 1 has a sidecar and photo 2 has none. Both have been rated, tagged and edited since. */
async function workedOn() {
  const lib = await scratchLibrary();
  lib.write("a.xmp", xmp('xmp:Rating="1" photoshop:City="Rome" crs:Exposure2012="0.5"', bag("dc:subject", "cat")));
  await lib.add("a.jpg", "b.jpg");
  await lib.run("photo.update", { set: "all", rating: 5, city: "", addKeywords: ["ours"], removeKeywords: ["cat"] });
  await lib.run("develop.set", { set: "all", values: { "light.exposure": 0, "light.contrast": 20 } });
  const state = async (id: number) => {
    const { rating, city, keywords } = await lib.details(id);
    return { rating, city, keywords, settings: await lib.settings(id) };
  };
  return { ...lib, state };
}

const OURS = { rating: 5, city: "", keywords: ["ours"], settings: { "light.contrast": 20 } };

Deno.test("reading files that have not changed leaves the library's work, however often", async () => {
  await using lib = await workedOn();
  for (const _ of [1, 2]) {
    assert.deepEqual(await lib.run("photo.readMetadata", { set: "all" }), { changed: 0, unsaved: 2 });
  }
  assert.deepEqual([await lib.state(1), await lib.state(2)], [OURS, OURS]);
});

Deno.test("reverting makes the library say what the files do, and can be undone", async () => {
  await using lib = await workedOn();
  assert.deepEqual(await lib.run("photo.readMetadata", { set: "all", revert: true }), { changed: 2 });
  assert.deepEqual([await lib.state(1), await lib.state(2)], [
    { rating: 1, city: "Rome", keywords: ["cat"], settings: { "light.exposure": 0.5 } },
    { rating: 0, city: "", keywords: [], settings: {} },
  ]);
  await lib.run("edit.undo");
  assert.deepEqual([await lib.state(1), await lib.state(2)], [OURS, OURS]);
});

Deno.test("reading takes each value that another program changed, and names those that we changed too", async () => {
  await using lib = await workedOn();
  const attributes = 'xmp:Rating="2" photoshop:City="Rome" crs:Exposure2012="0.5" crs:Dehaze="9"';
  lib.write("a.xmp", xmp(attributes, bag("dc:subject", "cat", "theirs")));
  const { warnings } = await lib.run("photo.readMetadata", { id: 1 });
  assert.deepEqual(warnings, ["Photo 1: another program's values replace the library's unsaved ones (rating)."]);
  const settings = { "light.contrast": 20, "effects.dehaze": 9 };
  assert.deepEqual(await lib.state(1), { rating: 2, city: "", keywords: ["ours", "theirs"], settings });
});

Deno.test("a crop comes whole from one side, and masks outlive a program that drops them", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("mask.add", {
    id: 1,
    shapes: [{ kind: "linear", from: [0, 0], to: [0, 1] }],
    adjust: { exposure: -1 },
  });
  await lib.run("photo.saveMetadata", { id: 1 });
  await lib.run("crop.set", { id: 1, angle: 3 });
  lib.write("a.xmp", xmp('crs:HasCrop="True" crs:CropLeft="0" crs:CropTop="0" crs:CropRight="0.5" crs:CropBottom="1"'));
  await lib.run("photo.readMetadata", { id: 1 });
  const { masks, ...rest } = await lib.settings(1);
  assert.deepEqual([masks.length, rest], [1, { "crop.rect": [0, 0, 0.5, 1] }]);
});

Deno.test("when two sides change different values, any order of saving and reading loses none", async () => {
  await using lib = await scratchLibrary();
  const photo = { width: 48, height: 32, orientation: 1, raw: false };
  const steps = fc.array(fc.tuple(fc.constantFrom("ours", "theirs", "save", "read"), fc.nat(2)), { maxLength: 10 });
  let id = 0;
  await fc.assert(
    fc.asyncProperty(steps, async (sequence) => {
      const sidecar = `${++id}.xmp`;
      lib.write(sidecar, xmp(""));
      await lib.add(`${id}.jpg`);
      let [ours, theirs] = [0, 0];
      for (const [step, value] of [...sequence, ["save"], ["read"]]) {
        if (step === "ours") {
          ours = value;
          await lib.run("photo.update", { id, rating: value, [value ? "addKeywords" : "removeKeywords"]: ["ours"] });
          await lib.run("develop.set", { id, values: { "light.exposure": value } });
        } else if (step === "theirs") {
          theirs = value;
          const packet = XmpPacket.parse(lib.text(sidecar));
          const others = (packet.list("dc:subject") ?? []).filter((name) => name !== "theirs").map((name) => [name]);
          writeMetadata(packet, {
            fields: { city: "x".repeat(value) },
            keywords: [...others, [value ? "theirs" : ""]].filter(([it]) => it),
          }, photo);
          packet.set("crs:Dehaze", `${value}`);
          lib.write(sidecar, packet.toString());
        } else await lib.run(`photo.${step}Metadata`, { id });
      }
      const [{ rating, city, keywords }, settings] = [await lib.details(id), await lib.settings(id)];
      assert.deepEqual([rating, settings["light.exposure"] ?? 0, keywords.includes("ours")], [ours, ours, ours > 0]);
      assert.deepEqual([city.length, settings["effects.dehaze"] ?? 0, keywords.includes("theirs")], [
        theirs,
        theirs,
        theirs > 0,
      ]);
      assert.equal((await lib.run("photo.readMetadata", { id, revert: true })).changed, 0);
    }),
    { seed: 6, numRuns: 40 },
  );
});

/** Makes the library refuse to store a baseline that fits the condition, as a full disk would. */
const refuseNotes = (lib, condition: string) =>
  lib.catalog.store.db.exec(`CREATE TEMP TRIGGER full BEFORE UPDATE OF synced ON photos WHEN ${condition}
    BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END`);

Deno.test("when the library cannot be written, saving fails and writes no sidecar", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpg");
  await lib.run("photo.rate", { id: 1, rating: 5 });
  refuseNotes(lib, "true");
  const { changed, failed } = await lib.run("photo.saveMetadata", { id: 1 });
  assert.match(failed[0].reason, /disk is full/);
  assert.deepEqual([changed, lib.files("p")], [0, ["a.jpg"]]);
});

Deno.test("a save that is cut short after its sidecar is not taken for another program's change", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("photo.rate", { id: 1, rating: 5 });
  refuseNotes(lib, "new.synced -> 'saving' IS NULL");
  assert.equal((await lib.run("photo.saveMetadata", { id: 1 })).changed, 1);
  lib.catalog.store.db.exec("DROP TRIGGER full");
  await lib.run("photo.rate", { id: 1, rating: 0 });
  assert.deepEqual(await lib.run("photo.readMetadata", { id: 1 }), { changed: 0, unsaved: 1 });
});

/**
 * Version 0.2 made this library of three photos with one sidecar, which has Apple's position, a corrected time, digiKam's
 * reject and tag, and a face. Photo 1 was left alone. Photos 2 and 3 were picked, tagged and given a position, and 3 was saved.
 */
Deno.test("photos of a format 1 library gain what is now read, and keep the user's work", async () => {
  using dir = scratchFolder();
  copyFixture("misread", dir.path);
  await using lib = await openLibrary(dir.path);
  const oldest = async () =>
    (await lib.run("catalog.query", { filter: { dateTo: "2000" }, sort: { ascending: true } })).photos;
  assert.deepEqual((await oldest()).map(({ id }) => id), [3, 2, 1]);
  assert.partialDeepStrictEqual(await lib.details(1), { flag: "none", gps: { latitude: 33.45 }, utcOffset: "+01:00" });

  const { refreshed, warnings } = await lib.run("photo.readMetadata", { set: "all" });
  assert.deepEqual([refreshed, await oldest()], [3, []]);
  assert.deepEqual(warnings, ["Photo 2: the library's values were kept, though its files have others (flag, gps)."]);
  const gained = { captured: "2024-07-15T14:30:00", people: ["Ada"], label: "red" };
  const worked = { ...gained, flag: "pick", gps: { latitude: 1, longitude: 2 } };
  assert.partialDeepStrictEqual(await lib.catalog.details([1, 2, 3]), [
    { ...gained, id: 1, flag: "reject", gps: { latitude: -33.45, longitude: -70.66 }, keywords: ["digiKam's"] },
    { ...worked, id: 2, keywords: ["ours", "digiKam's"] },
    { ...worked, id: 3, keywords: ["ours"] },
  ]);
});
