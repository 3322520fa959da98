import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { PhotoInfo } from "../../engine/metadata/photo_info.ts";
import { insertPhoto } from "../../engine/library/photo_writes.ts";
import { Store } from "../../engine/library/store.ts";
import { openLibrary } from "../engine/library/scratch_library.ts";
import { writeFile } from "../engine/library/photos.ts";
import { stdioAgent } from "../support/agent.ts";
import { scratchFolder } from "../support/scratch.ts";
import { sharedPhoto } from "../support/shared.ts";
import { median, type Row, sideBySide, timeOnce } from "./timing.ts";

const SIZES = [5_000, 500_000];
/** Each search finds this many photos, spread evenly, in a library of either size. */
const HITS = 200;
const IMPORTED = 500;
const CAMERA_FILES = [
  "canon-450d-12mp",
  "canon-5d3-22mp",
  "galaxy-s7-night-12mp",
  "iphone-5-upside-down",
  "nikon-d3100-14mp",
];
const FILTERS = {
  "rating": { ratingMin: 5 },
  "text": { text: "lighthouse" },
  "keyword": { keywords: ["Coast"] },
  "date": { dateFrom: "2026-01-14", dateTo: "2026-01-14" },
  "camera": { camera: "rare" },
  "folder": { folder: "chosen" },
  "a common and a rare condition": { flag: "none", fileType: "raw", ratingMin: 5 },
};

/** Fills a library through import's own insert, with rows for files that do not exist. */
export async function fill(folder: string, count: number) {
  await using lib = await openLibrary(folder);
  const store = new Store((await lib.catalog.records()).db);
  const subjects = ["harbour at dusk", "family picnic", "street in the rain", "mountain hut"];
  store.transaction(() => {
    for (let i = 0; i < count; i++) {
      const hit = i % (count / HITS) === 0;
      const shoot = Math.floor(i / 250);
      const captured = new Date(hit ? Date.UTC(2026, 0, 14) + i : Date.UTC(2005, 0, 1) + i * 1e6).toISOString().slice(
        0,
        19,
      );
      const camera = hit ? "Rare One" : `Model ${shoot % 7}`;
      const info: PhotoInfo = {
        width: 6000,
        height: 4000,
        orientation: 1,
        fileType: "raw",
        raw: true,
        captured,
        utcOffset: shoot % 3 ? `+0${shoot % 3}:00` : undefined,
        camera,
        iso: 100 << i % 6,
      };
      const fields = { rating: hit ? 5 : i % 5, title: hit ? "The lighthouse" : i % 10 ? "" : subjects[shoot % 4] };
      const metadata = {
        fields,
        keywords: [hit ? ["Places", "Coast"] : ["Events", `Event ${shoot % 300}`]],
        cameraData: {},
        unsupported: [],
      };
      const path = `/photos/${hit ? "chosen" : `shoot ${shoot}`}/IMG_${`${i % 10_000}`.padStart(4, "0")}.CR3`;
      insertPhoto(store, { path, bytes: 2e7 + i, info, metadata, sidecars: [] }, i);
    }
  });
}

async function* importing(folder: string): AsyncGenerator<Row> {
  const card = join(folder, "card");
  const originals = CAMERA_FILES.map((name) => Deno.readFileSync(sharedPhoto(`camera/${name}.jpg`)));
  for (let i = 0; i < IMPORTED; i++) {
    // Real headers and sizes that differ, as on a card. The middle of each file is a hole, to spare the disk.
    const whole = originals[i % originals.length];
    using file = Deno.openSync(writeFile(join(card, `IMG_${i}.JPG`), whole.subarray(0, 200_000)), { write: true });
    file.seekSync(whole.length + i, Deno.SeekMode.Start);
    file.writeSync(whole.subarray(-4096));
  }
  const [ours, theirs]: number[][] = [[], []];
  for (let run = 0; run < 3; run++) {
    await using agent = await stdioAgent(["--library", join(folder, `import-${run}`)], { home: join(folder, "home") });
    await agent.run("library.info");
    ours.push(
      await timeOnce(async () => assert.equal((await agent.tool("import", { paths: [card] })).imported, IMPORTED)),
    );
    theirs.push(await timeOnce(() => new Deno.Command("exiftool", { args: ["-fast", "-json", card] }).output()));
  }
  yield {
    job: `Import ${IMPORTED} JPEGs in place`,
    ours: median(ours),
    against: "exiftool -fast -json",
    theirs: median(theirs),
    target: 0.5,
  };
}

/** The longest that `probe` has to wait while `work` runs. */
export async function longestWait(work: Promise<unknown>, probe: () => Promise<unknown>): Promise<number> {
  let running = true;
  let longest = 0;
  const ended = work.finally(() => running = false);
  while (running) {
    longest = Math.max(longest, await timeOnce(probe));
    await sleep(10);
  }
  await ended;
  return longest;
}

export async function* measure(): AsyncGenerator<Row> {
  using dir = scratchFolder();
  yield* importing(dir.path);

  const folders = SIZES.map((size) => join(dir.path, `${size}`));
  for (const [index, folder] of folders.entries()) await fill(folder, SIZES[index]);
  const compared = (job: string, [small, large]: number[], target = 3): Row => (
    { job: `${job}, at 500,000 photos`, ours: large, against: "at 5,000 photos", theirs: small, target }
  );
  const opening = folders.map((folder) => async () => {
    await using lib = await openLibrary(folder);
    await lib.run("library.state");
  });
  yield {
    ...compared("Open the library", await sideBySide(41, ...opening), 1.1),
    note: "in process; 10% is allowed for noise",
  };

  const home = join(dir.path, "home");
  await using small = await stdioAgent(["--library", folders[0]], { home });
  await using large = await stdioAgent(["--library", folders[1]], { home });
  const both = (tool: string, args: (run: number, size: number) => Record<string, unknown>, runs = 21) =>
    sideBySide(
      runs,
      ...[small, large].map((agent, index) => (run: number) => agent.tool(tool, args(run, SIZES[index]))),
    );
  for (const [name, filter] of Object.entries(FILTERS)) {
    for (const agent of [small, large]) assert.equal((await agent.tool("query_photos", { filter })).total, HITS);
    yield compared(`Query by ${name}`, await both("query_photos", () => ({ filter })));
  }
  yield compared("A page of a set", await both("get_set", (run) => ({ set: "s1", offset: run * 5 })));
  const spread = (run: number, size: number, count: number) =>
    Array.from({ length: count }, (_, i) => 1 + (run + i * size / count) % size);
  yield compared(
    "Details of 20 photos",
    await both("get_photo_details", (run, size) => ({ ids: spread(run, size, 20) })),
  );

  const [everything] = await sideBySide(3, () => large.tool("query_photos", { filter: {} }));
  yield { job: "Query that finds all 500,000 photos", ours: everything };
  const ids = spread(1, SIZES[1], 10_000);
  const [rating, undoing] = await sideBySide(
    3,
    () => large.run("photo.rate", { ids, rating: 5 }),
    () => large.tool("undo"),
  );
  yield { job: "Rate 10,000 of 500,000 photos", ours: rating, note: "one transaction and one undo step" };
  yield { job: "Undo that", ours: undoing };
  const many = spread(2, SIZES[1], 100_000);
  const writing = large.run("photo.rate", { ids: many, rating: 5 }).then(() => large.tool("undo"));
  yield {
    job: "Longest ping while rating 100,000 and undoing",
    ours: await longestWait(writing, () => large.client.ping()),
  };
}
