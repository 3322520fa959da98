// A whole job, as an agent does it: two cards to a client's gallery and prints, checked by ExifTool.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { filesIn } from "../engine/library/scratch_library.ts";
import { writeFile } from "../engine/library/photos.ts";
import { stdioAgent } from "../support/agent.ts";
import { exiftool, writeWithExiftool } from "../support/exiftool.ts";
import { scratchFolder } from "../support/scratch.ts";
import { missingProgram, sharedPhoto, sharedSample, withoutShared } from "../support/shared.ts";
import { movieBytes } from "../support/videos.ts";

const ignore = withoutShared || missingProgram("exiftool");
const TRACK = sharedSample("gpx/track.gpx");
const CREDITS = { creator: "Studio North", credit: "Studio North / Agency", copyright: "\u00a9 2010 Studio North" };

/** Real files, dated as if they had been taken along the track. The second camera's clock is an hour slow. */
async function makeCards(at) {
  const files = {
    "first/DSC_1.ARW": [sharedSample("raw/sony-a7r3-blue-light.arw"), "14:10:00", "First"],
    "first/DSC_1.JPG": [sharedPhoto("camera/nikon-d3100-14mp.jpg"), "14:10:00", "First"],
    "first/DSC_2.JPG": [sharedSample("people/two-people.jpg"), "14:16:00", "First"],
    "second/DSC_1.JPG": [sharedPhoto("camera/canon-450d-12mp.jpg"), "13:13:00", "Second"],
  };
  for (const [name, [source, time, model]] of Object.entries(files)) {
    const tags = [`-AllDates=2010:10:16 ${time}`, "-OffsetTime*=", "-gps:all=", "-xmp:all=", "-iptc:all="];
    const args = [...tags, ...name.endsWith("ARW") ? [] : [`-Model=${model}`]];
    await writeWithExiftool(...args, writeFile(at(name), Deno.readFileSync(source)));
  }
  writeFile(at("first/C0001.MP4"), movieBytes({ created: "2010-10-16T14:20:00" }));
}

/** Where ExifTool's own geotagging puts a photo taken at this local time. */
async function placeAt(at, time) {
  const args = ["-geotag", TRACK, `-xmp:geotime=2010:10:16 ${time}-06:00`, at(`${time.replaceAll(":", "")}.xmp`)];
  await writeWithExiftool(...args);
  const [tags] = await exiftool(args.at(-1));
  return [tags["XMP:GPSLatitude"], tags["XMP:GPSLongitude"]];
}

Deno.test("an agent takes two cameras' cards to a gallery and prints", { ignore }, async () => {
  using dir = scratchFolder();
  const at = (name) => join(dir.path, name);
  await makeCards(at);
  await using agent = await stdioAgent(["--library", at("library"), "--compact"], { home: at("home") });

  const { set, imported } = await agent.tool("import", { paths: [at("first"), at("second")], mode: "move" });
  assert.deepEqual([imported, filesIn(at("first")), filesIn(at("second"))], [5, [], []]);
  const second = await agent.tool("query_photos", { filter: { camera: "Second" } });
  await agent.tool("update_photos", { set: second.set, shiftSeconds: 3600 });
  await agent.run("photo.geotag", { set, gpx: TRACK, utcOffset: "-06:00" });
  await agent.tool("update_photos", {
    set,
    ...CREDITS,
    usageTerms: "Personal use",
    addKeywords: ["wedding", "autumn"],
  });
  const delivery = { set, naming: "wedding_{seq}", removeLocation: false };
  const web = await agent.tool("export", { ...delivery, dir: at("client"), preset: "web", gallery: "The wedding" });
  assert.deepEqual(filesIn(at("client")), ["index.html", ...[1, 2, 3].map((n) => `wedding_${n}.jpg`), "wedding_4.MP4"]);

  const names = [...Deno.readTextFileSync(web.gallery).matchAll(/type="checkbox" value="([^"]+)"/g)].map(([, name]) =>
    name
  );
  const favourites = await agent.tool("query_photos", { filter: { names: names.slice(0, 2).join("\n") } });
  const prints = await agent.tool("export", {
    ...delivery,
    set: favourites.set,
    dir: at("prints"),
    preset: "print-4x6",
  });
  assert.deepEqual([web.failed, prints.failed, prints.files.length], [[], [], 2]);

  const times = { "wedding_1.jpg": "14:10:00", "wedding_2.jpg": "14:13:00", "wedding_3.jpg": "14:16:00" };
  for (const tags of await exiftool("-ext", "jpg", at("client"), at("prints"))) {
    const time = times[basename(tags.SourceFile)];
    assert.equal(tags["EXIF:DateTimeOriginal"], `2010:10:16 ${time}`);
    const [latitude, longitude] = await placeAt(at, time);
    const off = Math.hypot(tags["Composite:GPSLatitude"] - latitude, tags["Composite:GPSLongitude"] - longitude);
    assert(off < 1e-5, `${tags.SourceFile} is ${off} degrees off`);
    assert.partialDeepStrictEqual(tags, {
      ...{ "EXIF:Artist": CREDITS.creator, "EXIF:Copyright": CREDITS.copyright, "IPTC:Credit": CREDITS.credit },
      ...{ "XMP:Credit": CREDITS.credit, "XMP:UsageTerms": "Personal use", "XMP:Subject": ["wedding", "autumn"] },
    });
    if (!tags.SourceFile.includes("prints")) continue;
    assert.deepEqual([tags["Composite:ImageSize"], tags["EXIF:XResolution"]], ["1800 1200", 300]);
  }
  const [video] = await exiftool(at("client/wedding_4.MP4"));
  assert.equal(video["QuickTime:CreateDate"], "2010:10:16 14:20:00");
});
