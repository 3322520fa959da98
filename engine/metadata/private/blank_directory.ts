import { blockBytes, uint } from "../../image/header/bytes.ts";
import { directoryReader, type TiffDirectory } from "../../image/header/tiff_directory.ts";

/** TIFF directories that can be changed in place. Nothing moves, so every offset into the file stays true. */
export class Directories {
  readonly #block: Uint8Array;
  readonly #littleEndian: boolean;
  readonly #word: number;
  /** `[start, end]` of each value that has been blanked. */
  readonly blanked: number[][] = [];

  /** Offsets count from the block's start, and have `word` bytes: 4, or 8 in a BigTIFF. */
  constructor(block: Uint8Array, littleEndian: boolean, word = 4) {
    this.#block = block;
    this.#littleEndian = littleEndian;
    this.#word = word;
  }

  read(offset: number): { tags: TiffDirectory; next: number } {
    return directoryReader(blockBytes(this.#block), this.#littleEndian, this.#word)(offset);
  }

  /** Where a directory's table lies, from its count to its link to the next one. */
  tableRange(offset: number): number[] {
    const { first, size, count } = this.#table(offset);
    return [offset, first + count * size + this.#word];
  }

  /** Takes tags out of a directory, and fills their values with zeros. */
  remove(offset: number, isUnwanted: (tag: number) => boolean): void {
    for (const [tag, entry] of this.read(offset).tags) {
      if (!isUnwanted(tag)) continue;
      const [start, end] = [entry.offset!, entry.offset! + entry.length!];
      this.#block.fill(0, start, end);
      this.blanked.push([start, end]);
    }
    const { first, size, count } = this.#table(offset);
    const end = this.tableRange(offset)[1];
    let kept = count;
    for (let at = first + (count - 1) * size; at >= first; at -= size) {
      if (!isUnwanted(uint(this.#block.subarray(at, at + 2), this.#littleEndian))) continue;
      this.#block.copyWithin(at, at + size, end).fill(0, end - size, end);
      kept--;
    }
    const view = new DataView(this.#block.buffer, this.#block.byteOffset);
    view.setUint16(this.#littleEndian ? offset : first - 2, kept, this.#littleEndian);
  }

  #table(offset: number): { first: number; size: number; count: number } {
    const first = offset + (this.#word === 8 ? 8 : 2);
    return { first, size: 4 + 2 * this.#word, count: uint(this.#block.subarray(offset, first), this.#littleEndian) };
  }
}
