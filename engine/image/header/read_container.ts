import { extname } from "node:path";
import { RAW_EXTENSIONS } from "../file_info.ts";
import { type Bytes, fileBytes, latin, truncated } from "./bytes.ts";
import type { Container } from "./container.ts";
import { readHeif } from "./heif.ts";
import { readJpeg } from "./jpeg.ts";
import { readPng } from "./png.ts";
import { readCr3, readMrw, readRaf } from "./raw_containers.ts";
import { readTiff } from "./tiff.ts";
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

/** Reads a file's structure, going by its content. Throws the bare cause if it is no whole photo. */
export function readContainer(path: string): Container {
  const stat = Deno.statSync(path);
  if (!stat.isFile) throw new Error(stat.isDirectory ? "it is a folder" : "it is not an ordinary file");
  if (stat.size === 0) throw new Error("it is empty");
  using file = Deno.openSync(path);
  return containerOf(fileBytes(file, stat.size), path);
}

/** The structure of the content of a file with this name. */
export function containerOf(source: Bytes, name: string): Container {
  const found = parse(source, RAW_EXTENSIONS.includes(extname(name).slice(1).toLowerCase()));
  if (found.pixelRanges?.some(([, end]) => end > source.size)) throw truncated();
  return found;
}
