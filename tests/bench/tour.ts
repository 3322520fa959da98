// One job that uses every command which needs neither a window nor a model, on a shoot of any size.
import { Buffer } from "node:buffer";
import { cpSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { photoBytes, writeFile, xmp } from "../engine/library/photos.ts";
import { sharedPhoto } from "../support/shared.ts";

/** One photo in this many is a real picture, for the commands that read pixels. The rest are tiny. */
const PICTURE_SHARE = 10;

export function writeShoot(folder, count) {
  const pictures = readdirSync(sharedPhoto("orientation")).map((it) =>
    Deno.readFileSync(sharedPhoto(`orientation/${it}`))
  );
  const timeOf = (at) => new Date(Date.UTC(2026, 0, 1) + at * 6e5).toISOString();
  const points = Array.from(
    { length: count },
    (_, at) => `<trkpt lat="46" lon="${at / count}"><time>${timeOf(at)}</time></trkpt>`,
  );
  writeFile(join(folder, "track.gpx"), `<gpx version="1.1"><trk><trkseg>${points.join("")}</trkseg></trk></gpx>`);
  for (let at = 0; at < count; at++) {
    const taken = timeOf(at).slice(0, 19).replaceAll("-", ":");
    const bytes = at % PICTURE_SHARE
      ? photoBytes({ taken: taken.replace("T", " "), camera: `Model ${at % 3}`, iso: 100 << at % 5 })
      : Buffer.concat([pictures[at / PICTURE_SHARE % pictures.length], Buffer.from(`${at}`)]);
    writeFile(join(folder, "shoot", `${at % PICTURE_SHARE ? "row" : "picture"}-${at}.jpg`), bytes);
    if (at % PICTURE_SHARE) continue;
    const name = `<crs:Name><rdf:Alt><rdf:li xml:lang="x-default">Look ${at}</rdf:li></rdf:Alt></crs:Name>`;
    writeFile(join(folder, "presets", `${at}.xmp`), xmp('crs:Contrast2012="20" crs:ProcessVersion="11.0"', name));
  }
}

/**
 * `run(command, params, label?)` gives a command's result, or undefined where the host lacks it. Photos are listed one
 * by one wherever they can be, which is the larger load on an interface.
 */
export async function tour(run, original, folder) {
  const at = (name) => join(folder, name);
  cpSync(original, folder, { recursive: true });
  const { set: all, imported } = await run("library.import", { paths: [at("shoot")] });
  const everyId = async (set, total) => {
    const ids = [];
    while (ids.length < total) {
      const { photos } = await run("set.get", { set, offset: ids.length, limit: 1000 });
      ids.push(...photos.map(({ id }) => id));
    }
    return ids;
  };
  const ids = await everyId(all, imported);
  const found = await run("catalog.query", { filter: { fileName: "picture" }, sort: { key: "fileName" } });
  const pictures = await everyId(found.set, found.total);
  const [id] = pictures;
  // Each command that solves gets photos of its own, or the smaller shoot would find them all in the cache.
  const fifth = (which) => pictures.filter((_, at) => at % 5 === which);

  for (const plain of ["library.state", "library.info", "app.status", "catalog.stats"]) await run(plain, {});
  await run("set.combine", { op: "subtract", sets: [all, found.set] });
  await run("library.source", { folder: at("shoot") });
  await run("library.select", { ids });
  await run("photo.inspect", { ids, limit: ids.length });
  await run("photo.rate", { ids, rating: 3 });
  await run("photo.flag", { ids, flag: "pick" });
  await run("photo.label", { ids, label: "red" });
  const each = ids.map((id) => ({ id, caption: `Frame ${id}`, addKeywords: [`Subjects > Subject ${id >> 2}`] }));
  await run("photo.update", { each, dryRun: true }, "photo.update, dry run");
  await run("photo.update", { each });
  await run("edit.undo", {});
  await run("edit.redo", {});
  await run("edit.history", {});
  await run("keyword.list", {});
  await run("keyword.rename", { keyword: "Subjects", name: "Topics" });
  await run("catalog.query", { filter: { keywords: ["Topics"], text: "frame" } }, "catalog.query, by words");
  await run("collection.manage", { action: "add", name: "Keepers", ids });
  await run("collection.list", {});
  await run("photo.show", { ids });
  await run("photo.update", { ids, shiftSeconds: 60 }, "photo.update, capture times");
  await run("photo.geotag", { ids, gpx: at("track.gpx"), utcOffset: "+00:00" });
  await run("photo.stack", { ids: pictures });

  await run("develop.set", { ids, values: { "light.exposure": 0.3, "effects.clarity": 10 } });
  await run("develop.adjust", { ids, deltas: { "light.contrast": 10 } });
  const ownValues = ids.map((id) => ({ id, values: { "light.shadows": id % 40 } }));
  await run("develop.set", { each: ownValues }, "develop.set, each");
  await run("develop.get", { id });
  await run("develop.controls", {});
  await run("preset.import", { paths: [at("presets")], overwrite: true });
  await run("preset.create", { id, name: "Bench", overwrite: true });
  await run("presets.list", {});
  await run("preset.apply", { ids, preset: "vivid-landscape" });
  await run("snapshot.create", { ids, name: "Vivid" });
  await run("develop.reset", { ids });
  await run("snapshot.list", { id });
  await run("snapshot.restore", { ids: fifth(0), name: "Vivid" });
  await run("crop.set", { id, aspect: "4:3" });
  await run("photo.rotate", { ids });
  await run("mask.add", { id, shapes: [{ kind: "linear", from: [0, 0], to: [0, 1] }], adjust: { exposure: -1 } });
  await run("mask.update", { id, mask: 1, adjust: { contrast: 20 } });
  await run("spot.add", { id, at: [0.3, 0.3] });
  await run("photo.render", { id });
  await run("spot.remove", { id, spot: 1 });
  await run("mask.remove", { id, mask: 1 });
  await run("develop.auto", { ids: fifth(1) });
  await run("develop.wb", { ids: fifth(2), mode: "auto" });
  await run("develop.copy", { ids: ids.filter((other) => other !== id), from: id });
  await run("develop.match", { ids: fifth(3), reference: id });
  await run("photo.contactSheet", { ids: fifth(4) });
  await run("photo.contactSheet", { ids: fifth(4), face: true }, "photo.contactSheet, faces");
  await run("develop.style", {
    ids: fifth(2),
    from: (await run("catalog.query", { filter: { fileName: "picture" } })).set,
  });
  await run("crop.set", { ids: fifth(1), angle: "auto", aspect: "4:5" }, "crop.set, levelled and framed");
  await run("photo.measure", { ids: fifth(4) });
  await run("index.analyze", { ids: pictures, tasks: ["cull"] });
  await run("index.cull", { ids: pictures });
  await run("index.duplicates", { ids: pictures });
  await run("index.similar", { id, by: "look" });
  await run("app.export", { ids: fifth(0), dir: at("out"), gallery: true });
  await run("export.presets", {});

  await run("photo.saveMetadata", { ids });
  await run("photo.readMetadata", { ids });
  await run("photo.renameTokens", {});
  if (await run("photo.rename", { ids, template: "{date}_{seq:5}" })) renameSync(at("shoot"), at("moved"));
  await run("photo.relink", { ids, path: at("moved") });
  await run("library.backup", { path: at("backup.db") });
  await run("photo.remove", { ids });
  await run("photo.restore", { ids });
  await run("photo.virtualCopy", { ids });
  await run("job.get", {});
}
