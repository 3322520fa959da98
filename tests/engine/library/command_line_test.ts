import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { stdioAgent } from "../../support/agent.ts";
import { lighthand } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "./photos.ts";
import { filesIn } from "./scratch_library.ts";

function workplace() {
  const dir = scratchFolder();
  const at = (name: string) => join(dir.path, name);
  const env = { HOME: dir.path, USERPROFILE: dir.path, TZ: "UTC", DENO_DIR: denoDir };
  const run = (...args: string[]) =>
    lighthand(["run", "--library", "library", ...args], { home: at("home"), cwd: dir.path, env });
  return { ...dir, at, run };
}

/** Deno would look for its packages under the changed home folder. */
const denoDir = JSON.parse(
  new TextDecoder().decode(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout),
).denoDir;

Deno.test("of three exports, one that cannot be written is named and the status is 1", async () => {
  using place = workplace();
  for (const name of ["a", "b", "c"]) writeFile(place.at(`in/${name}.jpg`), photoBytes());
  writeFile(place.at("out/b"), "a file where a folder is needed");
  const { code, lines } = await place.run("--import", "in", "app.export", "set=all", "dir=out", "naming={name}/web");
  const { files, failed } = lines.at(-1).result;
  assert.deepEqual([code, files.length, failed[0].id], [1, 2, 2]);
  assert.match(failed[0].reason, /Cannot write .*web\.jpg/);
  assert.deepEqual(filesIn(place.at("out")), ["a/web.jpg", "b", "c/web.jpg"]);
});

Deno.test("a relative path, ~ and a trailing slash import the same photos", async () => {
  using place = workplace();
  for (const name of ["a", "sub/b"]) writeFile(place.at(`My photos/${name}.jpg`), photoBytes());
  const steps = ["My photos", "~/My photos", "./My photos/", "~/My photos/sub/../"].flatMap((
    path,
  ) => ["library.import", JSON.stringify({ paths: [path] })]);
  const { lines } = await place.run(...steps, "photo.inspect", "id=1");
  assert.deepEqual(lines.slice(0, 4).map(({ result }) => [result.imported, result.duplicates]), [
    [2, 0],
    [0, 2],
    [0, 2],
    [0, 2],
  ]);
  assert.equal(lines[4].result.photos[0].path, place.at("My photos/a.jpg"));
});

Deno.test("a photo is filed under its own day, whatever the computer's zone", async () => {
  using place = workplace();
  writeFile(place.at("in/a.jpg"), photoBytes({ taken: "2026:07:01 01:23:00", offset: "+10:00" }));
  const { lines } = await place.run("library.import", 'paths=["in"]', "mode=copy", "photo.inspect");
  assert.deepEqual(filesIn(place.at("library/Originals")), ["2026/2026-07-01/a.jpg"]);
  assert.partialDeepStrictEqual(lines[1].result.photos[0], { captured: "2026-07-01T01:23:00", utcOffset: "+10:00" });
});

Deno.test("starting again on a folder brings in its new photos, but not those that were removed", async () => {
  using place = workplace();
  const start = () => stdioAgent([place.at("in")], { home: place.at("home") });
  for (const name of ["kept", "removed"]) writeFile(place.at(`in/${name}.jpg`), photoBytes());
  {
    await using agent = await start();
    const { set } = await agent.tool("query_photos", { filter: { fileName: "removed" } });
    await agent.run("photo.remove", { set });
  }
  writeFile(place.at("in/new.jpg"), photoBytes());
  await using agent = await start();
  const { photos } = await agent.tool("query_photos", { sort: { key: "fileName", ascending: true } });
  assert.deepEqual(photos.map(({ fileName }: { fileName: string }) => fileName), ["kept.jpg", "new.jpg"]);
});

Deno.test("a script saved by PowerShell, as UTF-16, runs like any other", async () => {
  using place = workplace();
  const step = { command: "collection.manage", params: { action: "add", name: "Été", filter: { ratingMin: 4 } } };
  const script = `\uFEFF${JSON.stringify(step)}\r\n{"command": "collection.list"}\r\n`;
  writeFile(place.at("steps.jsonl"), Buffer.from(script, "utf16le"));
  const { lines } = await place.run("--script", "steps.jsonl");
  assert.deepEqual(lines[1].result.collections, [{ name: "Été", path: "Été", type: "smart", count: 0 }]);
});
