import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Darkroom } from "../develop/darkroom.ts";
import type { Picture } from "../develop/picture.ts";
import { RENDERING_VERSION } from "../develop/settings.ts";
import { stampOf } from "../files/disk.ts";
import { extensionOf } from "../image/file_names.ts";
import { RAW_EXTENSIONS } from "../image/file_names.ts";
import { VERSION } from "../version.ts";
import { VIDEO_PLACEHOLDER } from "./video_placeholder.ts";

const BUDGET_BYTES = 4 * 2 ** 30;
/** Each sub-folder keeps its share of the budget, so making room never means looking at the whole cache. */
const SHARDS = 256;
/** A preview that was asked for this lately may not have been read yet. */
const IN_USE_MS = 10 * 60_000;

/** Rendered thumbnails, named by release, photo, file and settings, so an edit makes a new one. */
export class PreviewCache {
  constructor(readonly folder: string, readonly darkroom: Darkroom, readonly budget = BUDGET_BYTES) {}

  async thumbnail(photo: number, picture: Picture, size: number): Promise<string> {
    const settings = Object.entries(picture.settings).sort(([a], [b]) => a < b ? -1 : 1);
    const calibration = RAW_EXTENSIONS.includes(extensionOf(picture.path)) ? this.darkroom.calibration() : 0;
    // Not the path: a rename can hand it to the next frame of a burst, which may have the same size and date.
    const identity = JSON.stringify([
      VERSION,
      RENDERING_VERSION,
      calibration,
      photo,
      stampOf(picture.path),
      size,
      settings,
      ...Object.values(picture.mattes ?? {}).map(({ digest }) => digest),
    ]);
    const name = createHash("sha256").update(identity).digest("hex").slice(0, 32);
    const shard = join(this.folder, name.slice(0, 2));
    const path = join(shard, `${name}.jpg`);
    if (existsSync(path) && isWholeJpeg(path)) {
      Deno.utimeSync(path, new Date(), new Date());
      return path;
    }
    const { bytes: jpeg } = await this.darkroom.thumbnail(picture, size);
    Deno.mkdirSync(shard, { recursive: true });
    this.#makeRoom(shard, jpeg.length);
    Deno.writeFileSync(`${path}.part`, jpeg);
    Deno.renameSync(`${path}.part`, path);
    return path;
  }

  /** The picture that stands for a video. It is copied out, since an executable's own files have no path on disk. */
  videoPlaceholder(): string {
    const path = join(this.folder, "video.png");
    if (existsSync(path) && Deno.statSync(path).size > 0) return path;
    Deno.mkdirSync(this.folder, { recursive: true });
    Deno.writeFileSync(path, Buffer.from(VIDEO_PLACEHOLDER, "base64"));
    return path;
  }

  #makeRoom(shard: string, needed: number): void {
    const files = [...Deno.readDirSync(shard)].map(({ name }) => join(shard, name))
      .map((path) => ({ path, stat: Deno.statSync(path) }))
      .sort((a, b) => Number(b.stat.mtime) - Number(a.stat.mtime));
    let used = needed;
    for (const { path, stat } of files) {
      used += stat.size;
      if (used > this.budget / SHARDS && Date.now() - Number(stat.mtime) > IN_USE_MS) Deno.removeSync(path);
    }
  }
}

/** Previews are not flushed to disk, so a power cut can leave one without its end. */
function isWholeJpeg(path: string): boolean {
  using file = Deno.openSync(path);
  const end = new Uint8Array(2);
  file.seekSync(Math.max(0, file.statSync().size - 2), Deno.SeekMode.Start);
  file.readSync(end);
  return end[0] === 0xff && end[1] === 0xd9;
}
