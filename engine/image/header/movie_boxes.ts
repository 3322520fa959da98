// Finding things in a QuickTime or MP4 movie. Apple's QuickTime File Format and ISO 14496-12 describe the boxes.
import { attempt } from "../attempt.ts";
import { type Box, boxBody, readBoxes } from "./boxes.ts";
import { type Bytes, latin, uint, utf8 } from "./bytes.ts";

/** The type of the first box. Old QuickTime movies have no `ftyp`. */
export const MOVIE_SIGNATURE = /^.{4}(ftyp|moov|mdat|wide|free|skip)/s;

/** One entry of a movie's metadata. */
interface MovieItem {
  /** Such as `com.apple.quicktime.model`, or an older code such as `©mod`. */
  name: string;
  box: Box;
}

/** The boxes at the end of a path of types, such as `trak`, `mdia`, `hdlr`. */
export function boxesAt(source: Bytes, among: Box[], ...[type, ...deeper]: string[]): Box[] {
  const found = among.filter((box) => box.type === type);
  return deeper.length === 0 ? found : boxesAt(source, found.flatMap((box) => childrenOf(source, box)), ...deeper);
}

export function childrenOf(source: Bytes, { type, start, end }: Box): Box[] {
  // MP4's `meta` starts with a version and flags, all zero. QuickTime's does not.
  const skipped = type === "meta" && end - start >= 4 && uint(source.at(start, 4)) === 0 ? 4 : 0;
  return attempt(() => readBoxes(source, start + skipped, end)) ?? [];
}

/** What a track holds: `vide`, `soun`, `tmcd` (time code), `meta`, `text` and others. */
export function trackKind(source: Bytes, track: Box): string | undefined {
  const [handler] = boxesAt(source, [track], "trak", "mdia", "hdlr");
  return handler && latin(source.at(handler.start + 8, 4));
}

/** The entries in the `udta` and `meta` boxes of a movie or a track. */
export function itemsOf(source: Bytes, owner: Box): MovieItem[] {
  const children = childrenOf(source, owner);
  const userData = boxesAt(source, children, "udta").flatMap((box) => childrenOf(source, box));
  const plain = userData.filter(({ type }) => type !== "meta").map((box) => ({ name: box.type, box }));
  return [
    ...plain,
    ...boxesAt(source, [...children, ...userData], "meta").flatMap((meta) => listedItems(source, meta)),
  ];
}

/** In `ilst`, an entry's type is either its name or its number in the list of `keys`. */
function listedItems(source: Bytes, meta: Box): MovieItem[] {
  const children = childrenOf(source, meta);
  const keys = boxesAt(source, children, "keys")
    .flatMap((box) => childrenOf(source, { ...box, start: box.start + 8 }))
    .map((key) => utf8(boxBody(source, key)));
  const items: MovieItem[] = [];
  for (const { start, end } of boxesAt(source, children, "ilst")) {
    for (let at = start; at + 8 <= end;) {
      const [length, code] = [uint(source.at(at, 4)), source.at(at + 4, 4)];
      if (length < 8 || at + length > end) break;
      items.push({
        name: keys[uint(code) - 1] ?? latin(code),
        box: { type: "item", at, start: at + 8, end: at + length },
      });
      at += length;
    }
  }
  return items;
}

/** A listed item's text is in a `data` box, after its type and locale. A plain one's is after its length and language. */
export function itemText(source: Bytes, { box }: MovieItem): string {
  const body = boxBody(source, box);
  return utf8(body.subarray(latin(body.subarray(4, 8)) === "data" ? 16 : 4)).replaceAll("\0", "").trim();
}
