import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as fc from "fast-check";
import { NEWEST_FIRST } from "../../../engine/catalog/filter.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { linesOf } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile, xmp } from "./photos.ts";
import { filesIn, openLibrary } from "./scratch_library.ts";

const KILLS = 200;
const KILLS_PER_LIBRARY = 10;
const RISKY_WRITES = ["edit exec", "move copyFile", "move exec", "move remove", "rename renameSync", "export copyFile"];
const OWNER = join(import.meta.dirname!, "busy_owner.ts");

/** Each photo's serial number is in its file and in its sidecar. */
const original = (serial: string) => photoBytes({ serial: `serial ${serial};`, padding: 20_000 });
const serialIn = (path: string) => /serial ([\w-]+);/.exec(Deno.readTextFileSync(path))?.[1];

function fillCard(folder: string, name: string): string[] {
  return [0, 1, 2].map((index) => {
    const serial = `${name}-${index}`;
    writeFile(join(folder, "cards", name, `IMG_${index}.JPG`), original(serial));
    writeFile(join(folder, "cards", name, `IMG_${index}.xmp`), xmp(`other:Note="serial ${serial};"`));
    return serial;
  });
}

async function killDuringWork(folder: string, round: number, afterWrites: number) {
  const args = ["run", "-A", "--quiet", OWNER, folder, `${round}`, `${afterWrites}`];
  const child = new Deno.Command(Deno.execPath(), { args, stdout: "piped", env: { TMPDIR: join(folder, "tmp") } })
    .spawn();
  const said = await Array.fromAsync(linesOf(child.stdout), (line) => JSON.parse(line));
  assert(!(await child.status).success && said.at(-1).killedAt, "it ended before it could be killed");
  return said;
}

async function checkNothingIsLost(folder: string, serials: string[], said: Awaited<ReturnType<typeof killDuringWork>>) {
  await using lib = await openLibrary(join(folder, "library"));
  assert.equal((await lib.catalog.records()).db.prepare("PRAGMA quick_check").get()!.quick_check, "ok");
  await lib.run("edit.history");
  const photos = await lib.catalog.details(await lib.catalog.find({}, NEWEST_FIRST));
  const last = (key: string) => said.findLast((line) => key in line)?.[key];
  // The work that the kill interrupted may or may not have happened.
  const first = photos.find(({ id }) => id === 1)!;
  if (last("caption")) {
    assert(
      first.keywords.includes(`Turns > ${last("caption")}`) && [last("caption"), last("turn")].includes(first.caption),
    );
  }
  if (last("renamed")) assert([last("renamed"), last("turn")].includes(first.fileName.split("_")[0]));
  assert(photos.length >= (last("count") ?? 0));
  for (const path of said.flatMap((line) => line.exported ?? [])) assert(existsSync(path), path);

  for (const { path } of photos) assert.equal(serialIn(path.replace(/JPG$/, "xmp")), serialIn(path) ?? "a serial");
  const named = ["cards", "library/Originals", "out"].flatMap((part) =>
    filesIn(join(folder, part)).map((name) => join(folder, part, name))
  )
    .filter((path) => !basename(path).startsWith("."));
  for (const path of named) {
    if (path.endsWith(".xmp")) XmpPacket.parse(Deno.readTextFileSync(path));
    else assert(original(serialIn(path)!).equals(Deno.readFileSync(path)), `${path} is not whole`);
  }
  const onCards = named.filter((path) => path.includes("cards") && path.endsWith("JPG"));
  assert.deepEqual(new Set([...photos.map(({ path }) => path), ...onCards].map(serialIn)), new Set(serials));
}

Deno.test(`${KILLS} kills during edits, moves, renames and exports lose nothing`, async () => {
  const writes = await fc.sample(fc.noBias(fc.nat(80)), { seed: 8, numRuns: KILLS });
  const interrupted: Record<string, number> = { edit: 0, move: 0, rename: 0, export: 0 };
  const reached = new Set<string>();
  let round = 0;
  const lane = async () => {
    while (round < KILLS) {
      const start = (round += KILLS_PER_LIBRARY) - KILLS_PER_LIBRARY;
      using dir = scratchFolder();
      Deno.mkdirSync(join(dir.path, "tmp"));
      const serials = fillCard(dir.path, "first");
      {
        await using lib = await openLibrary(join(dir.path, "library"));
        await lib.run("library.import", { paths: [join(dir.path, "cards")], mode: "move" });
      }
      for (let kill = start; kill < start + KILLS_PER_LIBRARY; kill++) {
        serials.push(...fillCard(dir.path, `${kill}`));
        const said = await killDuringWork(dir.path, kill, writes[kill]);
        const { doing } = said.findLast((line) => line.doing);
        interrupted[doing]++;
        reached.add(`${doing} ${said.at(-1).killedAt}`);
        await checkNothingIsLost(dir.path, serials, said);
      }
    }
  };
  for (const outcome of await Promise.allSettled([lane(), lane()])) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
  assert(Object.values(interrupted).every((count) => count >= 10), JSON.stringify(interrupted));
  assert.deepEqual(RISKY_WRITES.filter((write) => !reached.has(write)), [], "No kill came at these writes.");
});
