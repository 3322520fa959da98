import { isRawName, isVideoName } from "../file_names.ts";
import { type Bytes, fileBytes, latin, truncated } from "./bytes.ts";
import type { Container } from "./container.ts";
import { readHeif } from "./heif.ts";
import { readJpeg } from "./jpeg.ts";
import { MOVIE_SIGNATURE } from "./movie_boxes.ts";
import { readPng } from "./png.ts";
import { readCr3, readMrw, readRaf } from "./raw_containers.ts";
import { readTiff } from "./tiff.ts";
import { readAvi, readMovie, readVideoStream, USUAL_SIZE } from "./video.ts";
import { readWebp } from "./webp.ts";

function parse(source: Bytes, namedRaw: boolean): Container {
  const head = latin(source.at(0, Math.min(48, source.size)));
  if (head.startsWith("\xff\xd8\xff")) return readJpeg(source);
  if (head.startsWith("PNG\r\n", 1)) return readPng(source);
  if (head.startsWith("RIFF") && head.startsWith("WEBP", 8)) return readWebp(source);
  if (["II*\0", "MM\0*", "II+\0", "MM\0+"].includes(head.slice(0, 4))) return readTiff(source, namedRaw);
  if (["IIRO", "IIRS", "MMOR", "IIU\0"].includes(head.slice(0, 4))) return readTiff(source, true);
  if (head.startsWith("FUJIFILM")) return readRaf(source);
  if (head.startsWith("\0MRM")) return readMrw(source);
  if (head.startsWith("ftypcrx ", 4)) return readCr3(source);
  if (head.startsWith("ftyp", 4) && /avi[fs]/.test(head)) return readHeif(source, "avif");
  if (head.startsWith("ftyp", 4) && /hei[cxms]|mif1/.test(head)) return readHeif(source, "heic");
  if (namedRaw) return { fileType: "raw", width: 0, height: 0 };
  throw new Error("it is not a photo in a supported format (JPEG, PNG, TIFF, WebP, AVIF, HEIC or a camera raw)");
}

/** We never decode a video, and one that was cut off can often be repaired. So a damaged one is taken too. */
function readVideo(source: Bytes): Container {
  try {
    return parseVideo(source);
  } catch (error) {
    return { fileType: "video", ...USUAL_SIZE, video: { fault: (error as Error).message } };
  }
}

function parseVideo(source: Bytes): Container {
  const head = latin(source.at(0, Math.min(16, source.size)));
  if (MOVIE_SIGNATURE.test(head)) return readMovie(source);
  if (head.startsWith("RIFF") && head.startsWith("AVI ", 8)) return readAvi(source);
  const isStream = ["\0\0\x01", "\x06\x0e\x2b\x34"].some((start) => head.startsWith(start));
  // The packets of an MPEG transport stream start with "G", after a time stamp in AVCHD.
  if (isStream || head[0] === "G" || head[4] === "G") return readVideoStream(source);
  throw new Error("it is not a video in a supported format (QuickTime, MP4, AVI, AVCHD, MPEG or MXF)");
}

/** A date as this computer's clock shows it. */
function localTime(date: Date): string {
  return new Date(Number(date) - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** Reads a file's structure, going by its content. Throws the bare cause if it is no whole photo. */
export function readContainer(path: string): Container {
  using opened = openContainer(path);
  return opened.container;
}

/** The same, with the file kept open, so that more of it can be read. */
export function openContainer(path: string): Disposable & { container: Container; source: Bytes } {
  const stat = Deno.statSync(path);
  if (!stat.isFile) throw new Error(stat.isDirectory ? "it is a folder" : "it is not an ordinary file");
  if (stat.size === 0) throw new Error("it is empty");
  using stack = new DisposableStack();
  const source = fileBytes(stack.use(Deno.openSync(path)), stat.size);
  const container = containerOf(source, path);
  if (container.video && stat.mtime) container.video.fileDate = localTime(stat.mtime);
  const kept = stack.move();
  return { container, source, [Symbol.dispose]: () => kept.dispose() };
}

/** The structure of the content of a file with this name. */
export function containerOf(source: Bytes, name: string): Container {
  const found = isVideoName(name) ? readVideo(source) : parse(source, isRawName(name));
  if (found.pixelRanges?.some(([, end]) => end > source.size)) throw truncated();
  if ((found.fileType === "raw" || found.fileType === "dng") && endsInZeros(source)) found.endsInZeros = true;
  return found;
}

/** Cameras pad their files with zeros too, but with far fewer. */
function endsInZeros({ size, at }: Bytes): boolean {
  const length = Math.min(4096, Math.floor(size / 20));
  return [1, 0.95, 0.9].every((share) => at(Math.floor(share * size) - length, length).every((byte) => byte === 0));
}
