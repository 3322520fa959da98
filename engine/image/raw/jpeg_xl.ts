// Our LibRaw has no JPEG XL decoder, and libvips has. So such a DNG is rebuilt in memory without compression.
import { Buffer } from "node:buffer";
import { clamp } from "../clamp.ts";
import type { RawDirectories } from "../header/container.ts";
import { tagNumbers, type TiffDirectory } from "../header/tiff_directory.ts";
import type { Size } from "../orientation.ts";
import { appendDirectories, keptInPlace, longEntry, shortEntry } from "../tiff_writer.ts";
import { withVips } from "../vips.ts";
import { doublesOf, type Opcode, OPCODES, readOpcodes, wordsOf } from "./opcodes.ts";
import { COLUMN_INTERLEAVE, ROW_INTERLEAVE } from "./storage.ts";

const TAGS = {
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  stripOffsets: 273,
  samples: 277,
  rowsPerStrip: 278,
  stripLengths: 279,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileLengths: 325,
  subDirectories: 330,
  blackLevel: 50714,
  whiteLevel: 50717,
  rowInterleave: ROW_INTERLEAVE,
  columnInterleave: COLUMN_INTERLEAVE,
};

interface Pixels extends Size {
  samples: number;
  values: Uint16Array;
}

/** For each stored row or column, its place in the picture. With a factor of 2, all the even ones are stored first. */
function deinterleaved(length: number, factor = 1): Uint32Array {
  const places = [];
  for (let field = 0; field < Math.min(factor, length); field++) {
    for (let place = field; place < length; place += factor) places.push(place);
  }
  return Uint32Array.from(places);
}

/** Decodes each strip or tile, which is a whole JPEG XL picture, into its place. */
async function decodeTiles(
  file: Uint8Array,
  picture: TiffDirectory,
  { width, height, samples, values }: Pixels,
): Promise<void> {
  const first = (tag: number): number | undefined => tagNumbers(picture, tag)[0];
  const isTiled = picture.has(TAGS.tileOffsets);
  const offsets = tagNumbers(picture, isTiled ? TAGS.tileOffsets : TAGS.stripOffsets);
  const lengths = tagNumbers(picture, isTiled ? TAGS.tileLengths : TAGS.stripLengths);
  const tileWidth = first(TAGS.tileWidth) ?? width;
  const tileHeight = first(isTiled ? TAGS.tileHeight : TAGS.rowsPerStrip) ?? height;
  const rows = deinterleaved(height, first(TAGS.rowInterleave));
  const columns = deinterleaved(width, first(TAGS.columnInterleave));
  const tilesAcross = Math.ceil(width / tileWidth);
  if (offsets.length !== tilesAcross * Math.ceil(height / tileHeight)) throw new Error("some of its tiles are missing");
  for (const [index, offset] of offsets.entries()) {
    const [left, top] = [index % tilesAcross * tileWidth, Math.floor(index / tilesAcross) * tileHeight];
    const [across, down] = [Math.min(tileWidth, width - left), Math.min(tileHeight, height - top)];
    const tile = await withVips((vips) => {
      const image = vips.Image.jxlloadBuffer(file.subarray(offset, offset + lengths[index]));
      if (image.bands !== samples || image.format === "float") {
        throw new Error("its JPEG XL data is not as its header says");
      }
      return image.crop(0, 0, across, down).writeToMemory();
    }, { jxl: true });
    for (let y = 0, from = 0; y < down; y++) {
      const row = rows[top + y] * width;
      for (let x = 0; x < across; x++) {
        for (let c = 0, to = (row + columns[left + x]) * samples; c < samples; c++) values[to + c] = tile[from++];
      }
    }
  }
}

/** Lossy data is stored through a curve for each colour, which these opcodes undo. The result runs from 0 to 65535. */
function applyPolynomials(opcodes: Opcode[], picture: TiffDirectory, { samples, values }: Pixels): void {
  const [blacks, whites] = [TAGS.blackLevel, TAGS.whiteLevel].map((tag) => tagNumbers(picture, tag));
  for (let plane = 0; plane < samples; plane++) {
    const opcode = opcodes.find(({ data }) =>
      plane >= data.getUint32(16) && plane < data.getUint32(16) + data.getUint32(20)
    );
    const terms = opcode ? doublesOf(opcode.data, 36, Math.min(8, wordsOf(opcode.data, 32, 1)[0]) + 1) : [0, 1];
    const [black, white] = [blacks[plane] ?? blacks[0] ?? 0, whites[plane] ?? whites[0] ?? 65535];
    const table = Uint16Array.from({ length: 65536 }, (_, stored) => {
      const share = clamp((stored - black) / (white - black), 0, 1);
      return 65535 * clamp(terms.reduceRight((sum, term) => sum * share + term, 0), 0, 1) + 0.5;
    });
    for (let i = plane; i < values.length; i += samples) values[i] = table[values[i]];
  }
}

/** The same DNG, with its raw picture uncompressed and in its first directory. */
export async function withoutJpegXl(file: Uint8Array, { main, picture }: RawDirectories): Promise<Uint8Array> {
  const [width, height, samples] = [TAGS.width, TAGS.height, TAGS.samples].map((tag) =>
    tagNumbers(picture, tag)[0] ?? 1
  );
  const start = file.length + file.length % 2, length = width * height * samples;
  const whole = new Uint8Array(start + 2 * length);
  whole.set(file);
  const pixels = { width, height, samples, values: new Uint16Array(whole.buffer, start, length) };
  await decodeTiles(file, picture, pixels);

  const tags = new Map([...main, ...picture].map(([tag, entry]) => [tag, keptInPlace(entry)]));
  const polynomials = readOpcodes(picture, []).filter(({ id, list }) => id === OPCODES.mapPolynomial && list === 2);
  if (polynomials.length > 0) {
    applyPolynomials(polynomials, picture, pixels);
    tags.delete(TAGS.blackLevel);
    tags.set(TAGS.whiteLevel, longEntry(...Array(samples).fill(65535)));
  } else if (!tags.has(TAGS.whiteLevel)) {
    tags.set(TAGS.whiteLevel, longEntry(...tagNumbers(picture, TAGS.bits).map((bits) => 2 ** bits - 1)));
  }
  if (!picture.get(TAGS.width)!.littleEndian) Buffer.from(whole.buffer, start).swap16();
  const { tileWidth, tileHeight, tileOffsets, tileLengths, subDirectories, rowInterleave, columnInterleave } = TAGS;
  [tileWidth, tileHeight, tileOffsets, tileLengths, subDirectories, rowInterleave, columnInterleave].forEach((tag) =>
    tags.delete(tag)
  );
  tags.set(TAGS.compression, shortEntry(1));
  tags.set(TAGS.bits, shortEntry(...Array(samples).fill(16)));
  tags.set(TAGS.stripOffsets, longEntry(start));
  tags.set(TAGS.stripLengths, longEntry(2 * length));
  tags.set(TAGS.rowsPerStrip, longEntry(height));
  return appendDirectories(whole, { main: tags });
}
