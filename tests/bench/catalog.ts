// Importing a Lightroom catalog, beside importing the same photos from their files and sidecars.
import assert from "node:assert/strict";
import { join } from "node:path";
import { bag, photoBytes, writeFile, xmp } from "../engine/library/photos.ts";
import { stdioAgent } from "../support/agent.ts";
import { makeCatalog } from "../support/lrcat.ts";
import { scratchFolder } from "../support/scratch.ts";
import { type Row, timeOnce } from "./timing.ts";

const PHOTOS = Number(Deno.env.get("COUNT") ?? 100_000);

/** A real catalog's table has about 60 settings for each photo, and its packet about 40 properties. */
const RESTING = Object.fromEntries(
  ["Hue", "Saturation", "Luminance"].flatMap((kind) =>
    ["Red", "Orange", "Yellow", "Green", "Aqua", "Blue", "Purple", "Magenta"].map((
      hue,
    ) => [`${kind}Adjustment${hue}`, 0])
  ).concat(Array.from({ length: 36 }, (_, i) => [`UprightNote${i}`, 0])),
);
const EXIF = Array.from({ length: 38 }, (_, i) => `\n   tiff:Tag${i}="${i}/100"`).join("");

function fill(folder: string) {
  using catalog = makeCatalog(join(folder, "Big.lrcat"), join(folder, "photos"));
  const keywords = Array.from({ length: 500 }, (_, i) => catalog.keyword(`Keyword ${i}`));
  const collections = Array.from({ length: 200 }, (_, i) => catalog.collection(`Collection ${i}`));
  for (let i = 0; i < PHOTOS; i++) {
    const [name, captureTime] = [
      `${Math.floor(i / 500)}/IMG_${i}`,
      new Date(1.4e12 + i * 3e6).toISOString().slice(0, 19),
    ];
    const settings = Object.entries({
      ...RESTING,
      Exposure2012: i % 3 ? 0 : i % 199 / 100,
      Contrast2012: i % 3 ? 0 : i % 41,
    });
    const own = [i % 500, i * 7 % 499];
    const described = `photoshop:Headline="Photo ${i}" ${EXIF}`;
    catalog.photo(`${name}.jpg`, {
      captureTime,
      rating: i % 6,
      xmp: xmp(described),
      develop: settings.map(([name, value]) => `${name} = ${value}`).join(",\n"),
      keywords: own.map((index) => keywords[index]),
      collections: i % 4 ? [] : [collections[i % 199]],
    });
    writeFile(
      join(folder, "photos", `${name}.jpg`),
      photoBytes({ taken: captureTime.replaceAll("-", ":"), padding: i % 3000 }),
    );
    const attributes = `xmp:Rating="${i % 6}" ${described} ${
      settings.map(([name, value]) => `crs:${name}="${value}"`).join(" ")
    }`;
    writeFile(
      join(folder, "photos", `${name}.xmp`),
      xmp(attributes, bag("dc:subject", ...own.map((it) => `Keyword ${it}`))),
    );
  }
}

export async function* measure(): AsyncGenerator<Row> {
  using dir = scratchFolder();
  fill(dir.path);
  const times: number[] = [];
  for (
    const [library, source, imported] of [["a", "Big.lrcat", PHOTOS], ["a", "Big.lrcat", 0], [
      "b",
      "photos",
      PHOTOS,
    ]] as const
  ) {
    await using agent = await stdioAgent(["--library", join(dir.path, library)], { home: join(dir.path, "home") });
    const call = { name: "import", arguments: { paths: [join(dir.path, source)] } };
    times.push(
      await timeOnce(async () => {
        const answer = await agent.client.callTool(call, { onprogress: () => {}, resetTimeoutOnProgress: true });
        assert.equal(answer.structuredContent.imported, imported);
      }) / 1000,
    );
  }
  const job = `Import a Lightroom catalog of ${PHOTOS.toLocaleString("en")} photos`;
  yield { job, ours: times[0], unit: "s", against: "their files and sidecars", theirs: times[2], target: 1 };
  yield { job: "Import it again, unchanged", ours: times[1], unit: "s" };
}
