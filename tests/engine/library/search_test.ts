import assert from "node:assert/strict";
import { dirname, sep } from "node:path";
import * as fc from "fast-check";
import { dayRange, type Filter, type Sort } from "../../../engine/catalog/filter.ts";
import type { PhotoDetails } from "../../../engine/catalog/photo.ts";
import { UNWATCHED } from "../../../engine/catalog/task.ts";
import { containsNames, fold, parsePath } from "../../../engine/catalog/tree_path.ts";
import { scratchLibrary } from "./scratch_library.ts";

const WORDS = [
  "Rome",
  "ROMÉO",
  "rome\u0301o",
  "a",
  "🌅",
  "東京",
  'say "hi"',
  "50%_off",
  "NOT",
  "x*",
  "{name}:",
  "it's",
];
const KEYWORDS = ["Trips", "Trips > Rome", "Trips > Rome > Forum", "Rome", "Tripsy", "東京"];
const pick = <T>(...values: T[]) => fc.constantFrom(...values);

/** The filter as its documentation states it. */
function passes(photo: PhotoDetails, filter: Filter): boolean {
  const has = (value: string | undefined, part?: string) => !part || fold(value ?? "").includes(fold(part));
  const within = <T>(value: T | undefined, low?: T, high?: T) =>
    (low === undefined || (value !== undefined && value! >= low!)) &&
    (high === undefined || (value !== undefined && value! <= high!));
  const is = (value: unknown, wanted: unknown) => wanted === undefined || value === wanted;
  const { from, to } = dayRange(filter);
  const texts = [photo.fileName, photo.title, photo.caption, photo.city, ...photo.keywords];
  return (filter.text?.split(/\s+/) ?? []).every((word) => texts.some((text) => has(text, word))) &&
    (filter.keywords ?? []).every((wanted) =>
      photo.keywords.some((own) => containsNames(parsePath(own), parsePath(wanted)))
    ) &&
    (!filter.folder || dirname(photo.path).split(sep).map(fold).includes(fold(filter.folder))) &&
    has(photo.camera, filter.camera) && has(photo.lens, filter.lens) && has(photo.fileName, filter.fileName) &&
    within(photo.rating, filter.ratingMin, filter.ratingMax) && within(photo.iso, filter.isoMin, filter.isoMax) &&
    within(photo.captured?.slice(0, 10), from, to) && is(photo.flag, filter.flag) && is(photo.edited, filter.edited) &&
    is(photo.gps !== null, filter.hasGps);
}

Deno.test("any filter and sort give what a plain reading of the rules gives", async () => {
  await using lib = await scratchLibrary();
  const shots = await fc.sample(
    fc.record({
      folder: pick("Trip", "Trip/Day 1", "Trips", "Été"),
      shot: fc.record({
        taken: pick(undefined, "2025:12:31 23:59:59", "2026:01:01 00:00:00", "2026:02:28 12:00:00"),
        camera: pick(undefined, "EOS R5", "EOS R50", "Z 6"),
        lens: pick(undefined, "50mm F1.8", "150mm"),
        iso: pick(undefined, 100, 800, 6400),
        gps: fc.boolean(),
      }),
      fields: fc.record({
        rating: fc.nat(5),
        flag: pick("pick", "reject", "none"),
        title: pick("", ...WORDS),
        caption: pick("", ...WORDS),
        city: pick("", "Rome"),
        creator: pick(...WORDS),
        addKeywords: fc.subarray(KEYWORDS.filter((it) => it !== "Rome"), { maxLength: 2 }),
      }),
    }),
    { seed: 1, numRuns: 120 },
  );
  const paths = shots.map(({ folder, shot }, index) =>
    lib.photo(`${folder}/${index % 2 ? "IMG" : "dsc"}_${index}.jpg`, shot)
  );
  await lib.run("library.import", { paths });
  await lib.run("photo.update", { each: shots.map(({ fields }, index) => ({ id: index + 1, ...fields })) });
  await lib.run("develop.set", { ids: [1, 5, 9, 50], values: { "light.exposure": 1 } });
  await lib.run("photo.remove", { ids: [5, 6] });
  const photos = await lib.catalog.details(shots.map((_, index) => index + 1).filter((id) => id !== 5 && id !== 6));

  const conditions = fc.oneof(
    ...Object.entries({
      text: pick(...WORDS, "ome", "om", "img_1", "rome forum", "trips 東"),
      keywords: fc.subarray([...KEYWORDS, "rome > forum", "Trip"], { minLength: 1, maxLength: 2 }),
      folder: pick("trip", "Day 1", "e\u0301te\u0301", "Day"),
      camera: pick("r5", "z"),
      lens: pick("50MM", "f1."),
      fileName: pick("_1", "DSC_2", "rome"),
      ratingMin: fc.nat(5),
      ratingMax: fc.nat(5),
      isoMin: pick(0, 800),
      isoMax: pick(800, 99),
      dateFrom: pick("2026", "2026-02", "2025-12-31"),
      dateTo: pick("2025", "2026-02", "2026-01-01"),
      flag: pick("pick", "none"),
      edited: fc.boolean(),
      hasGps: fc.boolean(),
    }).map(([key, values]) => (values as fc.Arbitrary<unknown>).map((value) => [key, value])),
  );
  const sorts = fc.record({ key: pick("captureDate", "fileName", "rating"), ascending: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(fc.array(conditions, { maxLength: 3 }), sorts, async (entries, sort) => {
      const filter = Object.fromEntries(entries);
      const padded = (name: string) => fold(name).replace(/\d+/g, (digits) => digits.padStart(20, "0"));
      const value = (it: PhotoDetails) =>
        ({ captureDate: it.captured ?? "", fileName: padded(it.fileName), rating: it.rating })[sort.key]!;
      const expected = photos.filter((photo) => passes(photo, filter))
        .sort((a, b) => value(a) === value(b) ? a.id - b.id : value(a) < value(b) === sort.ascending ? -1 : 1);
      assert.deepEqual(await lib.catalog.find(filter, sort as Sort), expected.map(({ id }) => id));
    }),
    { seed: 2, numRuns: 1000 },
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary", minLength: 1 }), async (text) => {
      await lib.catalog.find({ text, fileName: text, folder: text, keywords: [text] }, {
        key: "rating",
        ascending: true,
      });
    }),
    { seed: 3, numRuns: 200 },
  );
});

Deno.test("folders match by path, and sets take in their smart collections", async () => {
  await using lib = await scratchLibrary();
  await lib.add("trip/a.jpg", "trip/day/b.jpg", "trips/c.jpg");
  const found = (filter: Filter) => lib.catalog.find(filter, { key: "fileName", ascending: true });
  assert.deepEqual(await found({ folder: lib.at("trip") + sep }), [1, 2]);
  await lib.run("photo.rate", { id: 3, rating: 5 });
  await lib.run("collection.manage", { action: "add", name: "Set > Plain", id: 1 });
  await lib.run("collection.manage", { action: "create", name: "Set > Stars", filter: { ratingMin: 5 } });
  for (let i = 0; i < 15; i++) {
    await lib.run("collection.manage", { action: "create", name: `Set > Itself ${i}`, filter: { collection: "Set" } });
  }
  assert.deepEqual(await found({ collection: "Itself 3" }), [1, 3]);
  assert.deepEqual([await found({ collection: "Set" }), await found({ collection: "Stars" })], [[1, 3], [3]]);
  await assert.rejects(found({ collection: "None" }), /no collection "None"/);
});

Deno.test("a set may hold hundreds of smart collections, and one may build on another", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  await lib.run("photo.rate", { id: 2, rating: 5 });
  const smart = (name: string, filter: object) => ({
    cell: { kind: "collection" as const, path: ["All", name] },
    before: null,
    after: { type: "smart", filter },
  });
  await lib.run("collection.manage", { action: "create", name: "All > 0", filter: { ratingMin: 5 } });
  const chain = Array.from({ length: 30 }, (_, i) => smart(`${i + 1}`, { collection: `${i}` }));
  const many = Array.from({ length: 500 }, (_, i) => smart(`more ${i}`, { ratingMin: 5 }));
  await lib.catalog.writer.write("", [...chain, ...many], UNWATCHED);
  for (const collection of ["30", "All"]) {
    assert.equal((await lib.run("catalog.query", { filter: { collection } })).total, 1);
  }
});
