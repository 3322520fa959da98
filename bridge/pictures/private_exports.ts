// Lightroom's own option takes out no serial numbers, and nothing at all from a raw that it copies.
import type { ExportedFile } from "../../engine/catalog/parts.ts";
import type { Skipped } from "../../engine/catalog/plan.ts";
import { blankCopy, writeDated } from "../../engine/files/export/blank_copy.ts";
import { loadSidecar } from "../../engine/files/photo_file.ts";
import { removePrivateProperties } from "../../engine/metadata/private/blank_xmp.ts";
import { CannotBlank, type Removal } from "../../engine/metadata/private/private_data.ts";
import type { XmpPacket } from "../../engine/metadata/xmp/packet.ts";

/** Blanks a file that Lightroom has made for us, and its sidecar, where they lie. */
export async function blankExport(made: ExportedFile, removal: Removal): Promise<ExportedFile | Skipped> {
  const { id, file, sidecar } = made;
  try {
    const { bytes, warning } = await blankCopy(file, removal);
    if (bytes) await replace(file, bytes);
    const packet = sidecar && packetOf(sidecar);
    if (packet && removePrivateProperties(packet, removal)) {
      await replace(sidecar, new TextEncoder().encode(`${packet}`));
    }
    return { ...made, ...(warning && { warnings: [warning] }) };
  } catch (error) {
    return { id, reason: (error as Error).message };
  }
}

function packetOf(sidecar: string): XmpPacket {
  try {
    return loadSidecar(sidecar);
  } catch {
    throw new CannotBlank("its sidecar cannot be read");
  }
}

/** Makes a new file with the old one's date. Lightroom's copy may be read-only, as its original is. */
async function replace(path: string, bytes: Uint8Array): Promise<void> {
  await writeDated(`${path}.part`, bytes, path);
  await Deno.rename(`${path}.part`, path);
}
