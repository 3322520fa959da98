import assert from "node:assert/strict";
import { TEXT_FIELDS } from "../../engine/metadata/description.ts";
import { startRig } from "../lightroom/rig.ts";
import { removePhoto, stackPhotos } from "../lightroom/sdk/catalog.ts";
import { addCollection } from "../lightroom/sdk/collection.ts";
import { ensureKeyword, keywordPath } from "../lightroom/sdk/keyword.ts";
import { setMetadata } from "../lightroom/sdk/metadata.ts";
import { select } from "../lightroom/sdk/selection.ts";

Deno.test("metadata, keywords, collections and the view in Lightroom", async (t) => {
  await using rig = await startRig({ synthetic: 190 });
  const { app, agent, app: { catalog } } = rig;
  const ids = await rig.ids();
  const [photo, second, third] = catalog.photos;
  const total = async (filter) => (await agent.tool("find_photos_in_catalog", { filter, limit: 0 })).total;
  const paths = (start) => catalog.keywords.map(keywordPath).filter((path) => new RegExp(start, "i").test(path)).sort();

  await t.step("with nothing selected a write is refused, and the filmstrip is untouched", async () => {
    assert.match(await agent.refusal("update_photos", { rating: 5 }), /Nothing is selected/);
    assert.deepEqual(catalog.undoSteps, []);
  });

  await t.step("dates include both ends, and 30 February never reaches Lightroom", async () => {
    // Eight photos a day, up to 30 June.
    assert.equal(await total({ dateFrom: "2026-06-29" }), 16);
    assert.equal(await total({ dateTo: "2026-06-29" }), 182);
    assert.equal(await total({ dateFrom: "2026-06-29", dateTo: "2026-06-29" }), 8);
    const searches = app.calls.get("LrCatalog.findPhotos");
    assert.match(await agent.refusal("find_photos_in_catalog", { filter: { dateTo: "2026-02-30" } }), /real date/);
    assert.match(await agent.refusal("find_photos_in_catalog", { sort: { key: "importDate" } }), /import dates/);
    assert.equal(app.calls.get("LrCatalog.findPhotos"), searches);
  });

  await t.step("what Lightroom's search cannot decide is sifted afterwards", async () => {
    second.text.caption = "Cafe\u0301 +1 !wow 写真";
    for (const text of ["CAFÉ", "+1 !wow", "写真", "é"]) assert.equal(await total({ text }), 1, text);
    assert.equal(await total({ camera: "eos r5" }), 64);
    assert.equal(await total({ camera: "r5 eos" }), 0);
    assert.equal(await total({ keywords: ["Places"] }), 43);
    assert.equal(await total({ keywords: ["Italy > Lucca"] }), 22);
    assert.equal(await total({ keywords: ["Luc"] }), 0);
    for (const folder of ["archive", "/Volumes/Archive", "/Volumes/Archive/2026/2026-06/"]) {
      assert.equal(await total({ folder }), 190, folder);
    }
    assert.equal(await total({ folder: "/Volumes/Arch" }), 0);
    third.raw.fileFormat = "HEIC";
    assert.equal(await total({ fileType: "heic" }), 1);
  });

  await t.step("three spellings of two keywords tag 190 photos", async () => {
    const addKeywords = ["Trip > Rome", "Trip > Pisa", "trip > rome"];
    assert.equal((await agent.tool("update_photos", { set: "all", addKeywords })).changed, 190);
    assert.deepEqual(paths("trip|rome|pisa"), ["Trip", "Trip > Pisa", "Trip > Rome"]);
    assert.equal(await total({ keywords: ["Trip > Rome", "Trip > Pisa"] }), 190);
  });

  await t.step("a three-level keyword and a title are both saved; undo names what stays", async () => {
    const change = { id: ids[0], addKeywords: ["Fauna > Owls > Barn owl"], title: "Dusk" };
    assert.match((await agent.tool("update_photos", { ...change, dryRun: true })).cannotUndo[0], /remove a keyword/);
    assert.deepEqual(paths("fauna"), []);
    await agent.tool("update_photos", change);
    assert.deepEqual(paths("fauna|owl"), ["Fauna", "Fauna > Owls", "Fauna > Owls > Barn owl"]);
    assert.deepEqual([photo.text.title, catalog.undoSteps.at(-1)], ["Dusk", "Lighthand: Set title, keywords"]);
    assert.equal((await agent.tool("undo")).left.length, 3);
    assert.equal(await total({ keywords: ["Fauna"] }), 0);
  });

  await t.step("a bare keyword reuses its one match, and lists several", async () => {
    const spring = ensureKeyword(catalog, ["Seasons", "Spring"]);
    await agent.tool("update_photos", { id: ids[0], addKeywords: ["Spring"] });
    assert(photo.keywords.has(spring));
    ensureKeyword(catalog, ["Water", "Spring"]);
    const refusal = await agent.refusal("update_photos", { id: ids[1], addKeywords: ["Spring"] });
    assert.match(refusal, /"Seasons > Spring", "Water > Spring"/);
    assert.equal(paths("spring").length, 2);
  });

  await t.step("a keyword's case is changed, and changed back", async () => {
    const keyword = ensureKeyword(catalog, ["Seasons", "autumn"]);
    assert.deepEqual(await agent.run("keyword.rename", { keyword: "autumn", name: "Autumn" }), { changed: 1 });
    assert.equal(keyword.name, "Autumn");
    await agent.tool("undo");
    assert.equal(keyword.name, "autumn");
  });

  await t.step("a photo without Date Time Original has the time that Lightroom gave it", async () => {
    const scan = catalog.photos[20];
    Object.assign(scan, { datedAs: "1999-05-04T10:30:00" }).raw.dateTimeOriginalISO8601 = undefined;
    const { photos } = await agent.tool("find_photos_in_catalog", { filter: { dateTo: "1999" } });
    assert.deepEqual(photos.map(({ id, captured }) => [id, captured]), [[ids[20], "1999-05-04T10:30:00"]]);
  });

  await t.step("Lightroom's named people are listed and found, with no model", async () => {
    const ada = Object.assign(ensureKeyword(catalog, ["Family", "Ada"]), { keywordType: "person" });
    for (const at of [30, 31]) catalog.photos[at].keywords.add(ada);
    assert.deepEqual((await agent.tool("list_people")).people.map(({ name, photos }) => [name, photos]), [["Ada", 2]]);
    assert.equal(await total({ person: "ada" }), 2);
    assert.deepEqual((await agent.tool("get_photo_details", { id: ids[30] })).photos[0].people, ["Ada"]);
  });

  await t.step("a photo's place in its stack is told", async () => {
    stackPhotos(catalog.photos.slice(40, 43));
    const { photos } = await agent.tool("get_photo_details", { ids: [ids[42], ids[43]] });
    assert.deepEqual(photos.map(({ stack }) => stack), [{ top: ids[40], size: 3, position: 3 }, undefined]);
  });

  await t.step("every text field reaches its own key in Lightroom", async () => {
    await agent.tool("update_photos", { id: ids[2], ...Object.fromEntries(TEXT_FIELDS.map((name) => [name, name])) });
    assert.deepEqual([third.text.stateProvince, third.text.altTextAccessibility], ["state", "altText"]);
  });

  await t.step("undo brings back a label from the user's own set", async () => {
    setMetadata(photo, "label", "Approved");
    await agent.tool("update_photos", { id: ids[0], label: "red" });
    assert.equal(photo.text.label, "Rot");
    await agent.tool("undo");
    assert.equal(photo.text.label, "Approved");
  });

  await t.step("a value that the user changes just before the gate is what undo brings back", async () => {
    app.faults.call = (name) => void (name === "Simulator.enterGate" && (photo.text.city = "Typed meanwhile"));
    await agent.tool("update_photos", { id: ids[0], city: "Pisa" });
    app.faults.call = undefined;
    await agent.tool("undo");
    assert.equal(photo.text.city, "Typed meanwhile");
  });

  await t.step("a long write or undo spares what the user changes before it gets there", async () => {
    const userTypes = (photo) => (name) => void (name === "Simulator.leaveGate" && (photo.text.country = "Typed"));
    app.faults.call = userTypes(catalog.photos[55]);
    const { changed, skipped } = await agent.tool("update_photos", { ids: ids.slice(0, 60), country: "Italy" });
    assert.deepEqual([changed, skipped.map(({ id }) => id)], [59, [ids[55]]]);
    app.faults.call = userTypes(photo);
    assert.equal((await agent.tool("undo")).changed, 58);
    app.faults.call = undefined;
    assert.deepEqual(catalog.photos.map(({ text }) => text.country).filter(Boolean), ["Typed", "country", "Typed"]);
  });

  await t.step("a failure part-way names the photos that did not change", async () => {
    app.faults.call = (name, [target]) => {
      if (name === "LrPhoto.setRawMetadata" && target === second) throw new Error("The disk is full");
      if (name === "Simulator.leaveGate") app.prefs.readOnly = true;
    };
    const { changed, skipped } = await agent.tool("update_photos", { ids: ids.slice(0, 60), creator: "Me" });
    assert.equal(changed, 49);
    assert.deepEqual(skipped.map(({ id }) => id), [ids[1], ...ids.slice(50, 60)]);
    assert.match(skipped[0].reason + skipped[1].reason, /disk is full.*read-only/);
    assert.equal(catalog.photos.filter(({ text }) => text.creator === "Me").length, 49);
    [app.faults.call, app.prefs.readOnly, app.refusals.length] = [undefined, false, 0];
    await rig.told({ readOnly: false });
  });

  await t.step("a collection inside two new sets is filled and opened the first time", async () => {
    await agent.tool("manage_collection", { action: "add", name: "2026 > Italy > Rome", ids: ids.slice(0, 70) });
    const { source, counts } = await agent.run("library.source", { collection: "Rome" });
    assert.deepEqual([source, counts.inView], ["Collection 2026 > Italy > Rome", 70]);
    const { selection, skipped } = await agent.tool("select_photos", { ids: [ids[0], ids[100]] });
    assert.deepEqual([selection, skipped.map(({ id }) => id)], [[ids[0]], [ids[100]]]);
    assert.equal((await agent.tool("update_photos", { set: "view", flag: "pick" })).changed, 70);
    assert.equal((await agent.tool("update_photos", { set: "selection", flag: "reject" })).changed, 1);
  });

  await t.step("virtual copies are made out of view, and the user's view comes back", async () => {
    const { ids: copies, cannotUndo } = await agent.run("photo.virtualCopy", {
      ids: [ids[101], ids[100]],
      name: "Mono",
    });
    const { photos } = await agent.tool("get_photo_details", { ids: copies });
    assert.deepEqual(photos.map(({ master, copyName }) => [master, copyName]), [[ids[101], "Mono"], [
      ids[100],
      "Mono",
    ]]);
    assert.match(cannotUndo[0], /cannot remove/);
    assert.deepEqual([catalog.photos.length, catalog.sources[0].name, catalog.selection], [192, "Rome", [photo]]);
  });

  await t.step("show_in_lightroom replaces its own collection, and no other", async () => {
    const own = addCollection(catalog, "Results", { photos: [photo] });
    await agent.tool("show_in_lightroom", { ids: ids.slice(0, 5) });
    assert.deepEqual(await agent.tool("show_in_lightroom", { id: ids[7] }), {
      collection: "Lighthand > Results",
      shown: 1,
    });
    assert.equal((await agent.tool("get_status")).source, "Collection Lighthand > Results");
    assert.deepEqual([[...own.photos], [...catalog.sources[0].photos]], [[photo], [catalog.photos[7]]]);
  });

  await t.step("the user's smart collection comes back with its rules", async () => {
    const search = Object.assign([{ criteria: "rating", operation: ">=", value: 5 }], { combine: "union" });
    addCollection(catalog, "Best", { search });
    await agent.tool("manage_collection", { action: "delete", name: "Best" });
    await agent.tool("undo");
    assert.deepEqual(catalog.collections.find(({ name }) => name === "Best").search, search);
    const heic = { action: "create", name: "Phone", filter: { fileType: "heic" } };
    assert.match(await agent.refusal("manage_collection", heic), /smart collection cannot match/);
  });

  await t.step("a folder opens, and a removed photo leaves its sets", async () => {
    assert.match(await agent.refusal("library.source", { folder: "/nowhere" }), /no folder \/nowhere/);
    assert.equal((await agent.run("library.source", { folder: "/Volumes/Archive/2026/2026-06" })).counts.inView, 192);
    select(catalog, [second, third]);
    const { set } = await agent.tool("combine_sets", { op: "union", sets: ["selection"] });
    removePhoto(catalog, third);
    assert.deepEqual((await agent.tool("get_set", { set })).photos.map(({ id }) => id), [ids[1]]);
  });

  await t.step("Previous Import is the view, whatever is selected in it", async () => {
    Object.assign(catalog, { sources: ["previous_import"], previousImport: catalog.photos.slice(0, 9) });
    select(catalog, [second, photo]);
    assert.equal((await agent.tool("get_set", { set: "view" })).total, 9);
    assert.equal((await agent.tool("doc_inspect")).counts.inView, 9);
    assert.deepEqual(catalog.selection, [second, photo]);
  });

  await t.step("REST reaches the same commands", async () => {
    const response = await fetch(rig.access.url.replace("mcp", "v1/commands/photo.rate"), {
      method: "POST",
      headers: { Authorization: `Bearer ${rig.access.token}` },
      body: JSON.stringify({ id: ids[0], rating: 3 }),
    });
    assert.deepEqual([await response.json(), photo.raw.rating], [{ changed: 1 }, 3]);
  });
  rig.assertClean();
});
