import assert from "node:assert/strict";
import { textEntry } from "../../../engine/image/tiff_writer.ts";
import { testOnBothHosts } from "../../support/both_hosts.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { writeDng } from "../image/synthetic_dng.ts";
import { photoBytes, writeFile } from "../library/photos.ts";

const TRACK = `<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>
  <trkpt lat="48" lon="11"><time>2026-06-14T13:00:00Z</time></trkpt>
  <trkpt lat="48.01" lon="11.02"><time>2026-06-14T13:02:00Z</time></trkpt></trkseg></trk></gpx>`;

testOnBothHosts("a shoot is described and delivered", async (agent, at, host, t) => {
  using raws = scratchFolder();
  const shoot = {
    "IMG_1.JPG": "15:00:00",
    "IMG_2.JPG": "15:01:00",
    "IMG_3.JPG": "15:30:59",
    "b/IMG_2.JPG": "18:00:00",
  };
  for (const [name, time] of Object.entries(shoot)) {
    writeFile(at(`card/${name}`), photoBytes({ camera: "Chart", taken: `2026:06:14 ${time}` }));
  }
  writeFile(
    at("card/IMG_1.DNG"),
    Deno.readFileSync(writeDng(raws.path, { tags: { 36867: textEntry("2026:06:14 15:00:00") } })),
  );
  const { set } = await agent.tool("import", { paths: [at("card")] });
  const details = async () => (await agent.tool("get_photo_details", { set })).photos;
  const idOf = async (name) => (await details()).find(({ path }) => path === at(`card/${name}`)).id;
  const [jpeg, second, third, namesake, raw] = await Promise.all([...Object.keys(shoot), "IMG_1.DNG"].map(idOf));
  const photo = async (id) => (await agent.tool("get_photo_details", { id })).photos[0];
  const found = async (filter, more = {}) =>
    (await agent.run("catalog.query", { filter, ...more })).photos.map(({ id }) => id).sort((a, b) => a - b);
  const ids = (...list) => list.sort((a, b) => a - b);

  await t.step("marks, text and keywords go to both a raw and its JPEG, unless asked not to", async () => {
    assert.equal((await agent.run("photo.rate", { id: jpeg, rating: 4 })).changed, 2);
    await agent.tool("update_photos", { each: [{ id: raw, headline: "Vows", addKeywords: ["Church"] }] });
    assert.partialDeepStrictEqual(await photo(jpeg), { rating: 4, headline: "Vows", keywords: ["Church"] });
    await agent.tool("update_photos", { id: jpeg, flag: "reject", wholeShot: false });
    assert.deepEqual(await found({ flag: "reject" }), [jpeg]);
  });

  await t.step("a query lists one row per shot, and an export gives one picture, from the raw", async () => {
    assert.deepEqual(await found({}, { onePer: "shot" }), ids(raw, second, third, namesake));
    assert.deepEqual(await found({ fileType: "jpeg", ratingMin: 1 }, { onePer: "shot" }), [jpeg]);
    const exported = async (more) =>
      (await agent.tool("export", { ids: [jpeg, raw], dir: at("out"), dryRun: true, ...more })).files.map(({ id }) =>
        id
      );
    assert.deepEqual([await exported({}), await exported({ format: "original" })], [[raw], [jpeg, raw]]);
  });

  await t.step("dates take times, and an end includes its whole minute", async () => {
    assert.deepEqual(await found({ dateFrom: "2026-06-14T15:00:01", dateTo: "2026-06-14 15:30" }), ids(second, third));
    assert.deepEqual(await found({ dateFrom: "2026-06-14T15:31" }), [namesake]);
    assert.match(await agent.refusal("catalog.query", { filter: { dateTo: "2026-06-14T25:00" } }), /local time/);
  });

  await t.step("a list of names finds its photos, and names what it does not find", async () => {
    const names = `IMG_1.jpg, img_3\r\nIMG_2.JPG #${namesake}\nIMG_9.jpg`;
    assert.deepEqual(await found({ names }), ids(raw, jpeg, third, namesake));
    assert.deepEqual((await agent.run("catalog.query", { filter: { names } })).unknownNames, ["IMG_9.jpg"]);
  });

  await t.step("geotagging asks for the zone, follows the track, and skips photos far from it", async () => {
    const gpx = writeFile(at("walk.gpx"), TRACK);
    assert.match(await agent.refusal("photo.geotag", { set, gpx }), /Ask the user.*utcOffset/);
    const request = { ids: [jpeg, second, third], gpx, utcOffset: "UTC+2" };
    assert.equal((await agent.run("photo.geotag", { ...request, dryRun: true })).changed, 3);
    assert.deepEqual(await found({ hasGps: true }), []);
    assert.match((await agent.run("photo.geotag", request)).skipped[0].reason, /29 min from/);
    assert.deepEqual([(await photo(raw)).gps, (await photo(second)).gps], [
      { latitude: 48, longitude: 11 },
      { latitude: 48.005, longitude: 11.01 },
    ]);
    assert.equal((await agent.run("photo.geotag", { ...request, utcOffset: "+01:59" })).changed, 0);
    await agent.tool("undo");
    assert.deepEqual(await found({ hasGps: true }), []);
  });

  await t.step("undo takes back one kind of change, or one photo's, and redo brings it again", async () => {
    await agent.tool("update_photos", {
      ids: [second, third],
      rating: 2,
      copyrightStatus: "publicDomain",
      addKeywords: ["Guests"],
    });
    assert.match(await agent.refusal("undo", { only: ["gps"] }), /kinds are marks, rating, text/);
    await agent.tool("undo", { only: ["keywords"] });
    assert.partialDeepStrictEqual(await photo(third), { rating: 2, copyrightStatus: "publicDomain" });
    assert.deepEqual(await found({ keywords: ["Guests"] }), []);
    await agent.run("edit.redo");
    assert.deepEqual(await found({ keywords: ["Guests"] }), ids(second, third));
    await agent.tool("undo", { steps: 2, ids: [third] });
    assert.deepEqual([await found({ keywords: ["Guests"] }), await found({ ratingMin: 2, ratingMax: 2 })], [[second], [
      second,
    ]]);
  });

  await t.step("the history is narrowed by time and by who made the step", async () => {
    const steps = async (filter) => (await agent.run("edit.history", filter)).steps;
    const [latest, ...earlier] = await steps({ actor: "agent", since: "2020-01-01" });
    assert.deepEqual(await steps({ since: latest.at }), [latest]);
    assert.deepEqual(await steps({ until: earlier[0].at }), earlier);
    assert.deepEqual([await steps({ actor: "person" }), await steps({ until: "2020-01-01 12:00" })], [[], []]);
  });

  if (host === "lightroom") {
    assert.match(await agent.refusal("update_photos", { id: raw, shiftSeconds: 3600 }), /Metadata > Edit Capture Time/);
    return assert.match(await agent.refusal("photo.stack", { set }), /Photo > Stacking/);
  }

  await t.step("frames are stacked with their JPEGs, and a stack outlives its top photo", async () => {
    assert.deepEqual((await agent.run("photo.stack", { set, withinSeconds: 60 })).stacks, [{ top: raw, size: 3 }]);
    assert.deepEqual(await found({}, { onePer: "stack" }), ids(raw, third, namesake));
    await agent.run("photo.stack", { ids: [jpeg, second, third], top: third });
    assert.deepEqual((await photo(third)).stack, { top: third, size: 4, position: 1 });
    await agent.run("photo.stack", { id: third, unstack: true });
    assert.deepEqual([(await photo(second)).stack.top, (await photo(third)).stack], [raw, undefined]);
    await agent.tool("undo", { steps: 3 });
    assert.equal((await photo(second)).stack, undefined);
  });
});
