import { Buffer } from "node:buffer";
import { existsSync, lstatSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeWholeSync } from "../../../engine/files/whole_file_sync.ts";

/** What a folder should hold, by paths inside it. */
export type FolderContent = Map<string, { bytes: Uint8Array; runs?: boolean }>;

/** Where a running program is moved to, since Windows lets it be renamed but neither replaced nor deleted. */
const SET_ASIDE = /\.\d+\.old$/;

/** The files under `folder`, relative to it. It also works on an executable's embedded files. */
export function filesIn(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesIn(join(folder, name)).map((path) => join(name, path)) : name
  );
}

/** The files that `makeFolderHold` would write or delete. */
export function differences(folder: string, content: FolderContent): string[] {
  if (!existsSync(folder)) return [...content.keys()];
  // Following it would overwrite, and delete from, somebody's checkout.
  if (lstatSync(folder).isSymbolicLink()) throw new Error(`${folder} is a link. Remove it, and run setup again.`);
  const outdated = [...content].filter(([name, { bytes, runs }]) => {
    const path = join(folder, name);
    if (!existsSync(path) || Buffer.compare(Deno.readFileSync(path), bytes) !== 0) return true;
    return runs && Deno.build.os !== "windows" && !(statSync(path).mode & 0o100);
  });
  const leftOver = filesIn(folder).filter((name) =>
    !content.has(name) && !SET_ASIDE.test(name) && !name.endsWith(".DS_Store")
  );
  return [...outdated.map(([name]) => name), ...leftOver];
}

/** Files are written afresh rather than copied, which leaves behind the mark that makes a download need approval. */
export function makeFolderHold(folder: string, content: FolderContent): void {
  for (const name of differences(folder, content)) {
    const [path, file] = [join(folder, name), content.get(name)];
    if (/\.exe$/.test(name) && existsSync(path)) renameSync(path, `${path}.${Date.now()}.old`);
    if (file) writeWholeSync(path, file.bytes, file.runs ? 0o755 : 0o644);
    else rmSync(path, { force: true });
  }
  for (const name of filesIn(folder).filter((name) => SET_ASIDE.test(name))) {
    try {
      rmSync(join(folder, name));
    } catch {
      // Still running. The next upgrade tries again.
    }
  }
}
