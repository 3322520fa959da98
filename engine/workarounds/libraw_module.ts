// libraw-wasm's main entry wants a browser's worker, so we load the Emscripten module under it, which has no types.
import type { Metadata, RawImageData, RawSensorData, ThumbnailImageData } from "libraw-wasm";

/** The fields of LibRaw's full metadata that we read. */
export type RawMetadata = Required<Metadata> & { color_data: Required<NonNullable<Metadata["color_data"]>> };

/** An open raw. A failure is thrown as the bare pointer of a C++ exception, without its message. */
export interface RawFile {
  open(bytes: Uint8Array, settings: object): void;
  metadata(full: true): RawMetadata;
  imageData(): RawImageData;
  rawImageData(): RawSensorData | undefined;
  thumbnailData(): ThumbnailImageData | undefined;
  delete(): void;
}

export interface LibRawModule {
  LibRaw: new () => RawFile;
}

/** A new LibRaw, with memory of its own. */
export async function startLibRaw(): Promise<LibRawModule> {
  const { default: create } = await import("libraw-wasm/dist/libraw.js");
  const wasmBinary = await Deno.readFile(new URL(import.meta.resolve("libraw-wasm/dist/libraw.wasm")));
  return create({ wasmBinary, printErr: () => {} });
}
