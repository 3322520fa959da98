import { type Statement, writeMetadata } from "../../develop/xmp/metadata.ts";
import { XmpPacket } from "../../metadata/xmp/packet.ts";
import type { DngJobs } from "../../image/dng/dng_worker.ts";
import { WorkerPool } from "../../image/worker_pool.ts";
import type { PhotoFile } from "../photo_file.ts";
import { updatedPacket } from "../sidecars.ts";

const pool = new WorkerPool<DngJobs>(new URL("../../image/dng/dng_worker.ts", import.meta.url), 1);

/** A raw as a DNG, with its metadata and edits inside. */
export function dngOf(source: PhotoFile, statement: Statement): Promise<Uint8Array> {
  const { path, info, sidecars, embedded } = source;
  const packet = sidecars.length > 0
    ? updatedPacket(source, sidecars.at(-1), statement)
    : info.xmp
    ? XmpPacket.parse(info.xmp)
    : XmpPacket.empty();
  writeMetadata(packet, statement, info, embedded);
  packet.remove("photoshop:SidecarForExtension");
  return pool.run("makeDng", path, info, packet.embeddable(), Number(statement.settings?.rotation ?? 0));
}
