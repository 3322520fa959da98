import type { LibRawMetadata } from "../image/file_info.ts";
import type { VideoNotes } from "../image/header/container.ts";
import type { Exif } from "../image/header/tiff_directory.ts";
import type { IptcDatasets } from "./iptc.ts";
import type { MakerNoteValues } from "./maker_notes.ts";
import type { Takeout } from "./takeout.ts";
import type { XmpPacket } from "./xmp/packet.ts";

/** Everywhere that one photo's metadata can be. */
export interface Sources {
  /** Beside the file: its XMP sidecars, the newest first, and the JSON of Google Takeout. */
  sidecars?: XmpPacket[];
  takeout?: Takeout;
  /** Inside the file. */
  embeddedXmp?: XmpPacket;
  iptc?: IptcDatasets;
  exif?: Exif;
  makerNotes?: MakerNoteValues;
  libRaw?: LibRawMetadata;
  video?: VideoNotes;
}
