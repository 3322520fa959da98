// A video is exported as it is, in any format, less what `removeLocation` takes out.
import { extname, join } from "node:path";
import type { ExportedFile } from "../../catalog/parts.ts";
import { captureTimeOf, type PhotoDetails } from "../../catalog/photo.ts";
import type { OutputOptions } from "../../develop/output_options.ts";
import { fileBytes } from "../../image/header/bytes.ts";
import { privateRanges, type Wipe } from "../../metadata/private/blank_video.ts";
import { keepDate } from "../disk.ts";
import { FolderNames } from "../folder_names.ts";
import { readPhotoFile } from "../photo_file.ts";
import { statedValuesOf } from "../sidecars.ts";
import { sidecarPacket } from "./export_metadata.ts";

const ZEROS = new Uint8Array(1 << 16);

/** Makes the video's files in `folder`, unless its own file will do. */
export async function copyVideo(video: PhotoDetails, options: OutputOptions, folder: string): Promise<ExportedFile> {
  const { id, path, width, height } = video;
  const copy = join(folder, id + extname(path));
  const wipes = options.removeLocation ? wipesFor(path) : [];
  if (wipes.length > 0) {
    await Deno.copyFile(path, copy);
    await Deno.chmod(copy, 0o644);
    wipe(copy, wipes);
    await keepDate(copy, path);
  }
  const made = { id, file: wipes.length > 0 ? copy : path, width, height };
  if (options.format !== "original") return made;

  const stated = { ...statedValuesOf(video, {}), time: captureTimeOf(video) };
  const packet = sidecarPacket(await readPhotoFile(path, new FolderNames()), stated, options.removeLocation);
  await Deno.writeTextFile(`${copy}.xmp`, packet.toString());
  return { ...made, sidecar: `${copy}.xmp` };
}

function wipesFor(path: string): Wipe[] {
  using file = Deno.openSync(path);
  return privateRanges(fileBytes(file, file.statSync().size));
}

function wipe(path: string, wipes: Wipe[]): void {
  using file = Deno.openSync(path, { write: true });
  for (const { start, end, typeAt } of wipes) {
    file.seekSync(start, Deno.SeekMode.Start);
    for (let left = end - start; left > 0;) left -= file.writeSync(ZEROS.subarray(0, left));
    if (typeAt === undefined) continue;
    file.seekSync(typeAt, Deno.SeekMode.Start);
    file.writeSync(new TextEncoder().encode("free"));
  }
}
