import type { KeywordPath } from "../description.ts";
import type { Property } from "./namespaces.ts";
import type { XmpPacket } from "./packet.ts";

/** The properties that hold whole paths, with what parts a path's names. The first is Lightroom's and darktable's. */
const TREES: [Property, separator: string, kind: "Bag" | "Seq"][] = [
  ["lr:hierarchicalSubject", "|", "Bag"],
  ["digiKam:TagsList", "/", "Seq"],
  ["mediapro:CatalogSets", "|", "Bag"],
  ["MicrosoftPhoto:LastKeywordXMP", "/", "Bag"],
];
/** The others are often stale copies, so they count only in a packet that has no other list. */
const MAIN_TREES = 2;
/** What darktable and digiKam note about a photo for themselves, as a key. */
const BOOKKEEPING =
  /^(darktable[\n|](changed|exported|format|group|issue|local-copy|mode|printed|problem|style)\b|_digikam_internal_tags_)/;

const fold = (name: string): string => name.toLowerCase();
const keyOf = (path: KeywordPath): string => fold(path.join("\n"));
const isBookkeeping = (path: KeywordPath): boolean => BOOKKEEPING.test(keyOf(path));

/** Names as another program wrote them, made fit for a tree whose paths are typed with `>`. */
export function keywordPath(names: readonly string[]): KeywordPath {
  return names.flatMap((name) => name.split(">"))
    .map((name) => name.normalize("NFC").replace(/[\s\p{Cc}]+/gu, " ").trim()).filter(Boolean).slice(0, 50);
}

function distinct(paths: KeywordPath[]): KeywordPath[] {
  return [...Map.groupBy(paths, keyOf).values()].map(([first]) => first).filter((path) => path.length > 0);
}

/** The keywords of a list that has no levels. */
export function flatKeywords(names: string[]): KeywordPath[] {
  return distinct(names.map((name) => keywordPath([name]))).filter((path) => !isBookkeeping(path));
}

/** The paths in every program's tree, and each flat keyword that is not a name in one of them. */
export function readKeywords(packet: XmpPacket): KeywordPath[] | undefined {
  return allKeywords(packet)?.filter((path) => !isBookkeeping(path));
}

function allKeywords(packet: XmpPacket): KeywordPath[] | undefined {
  const flat = packet.list("dc:subject");
  const present = TREES.filter(([property]) => packet.get(property) !== undefined);
  const main = present.filter((tree) => TREES.indexOf(tree) < MAIN_TREES);
  if (!flat && present.length === 0) return undefined;

  const paths: KeywordPath[] = [];
  for (const [property, separator] of flat || main.length > 0 ? main : present) {
    // "AC/DC" is one name, if another list has it so.
    const known = new Set(paths.map((path) => fold(path.join(separator))));
    for (const text of packet.list(property)!) {
      if (!known.has(fold(text))) paths.push(keywordPath(text.split(separator)));
    }
  }
  const named = new Set(paths.flatMap((path) => [...path, path.join("/"), path.join("|")]).map(fold));
  const loose = (flat ?? []).map((name) => keywordPath([name])).filter((path) => !named.has(keyOf(path)));
  // Stock agencies rank keywords by their order in the flat list.
  const ranks = new Map(flat?.map((name, index) => [keyOf(keywordPath([name])), index] as const).reverse());
  const rankOf = (path: KeywordPath): number => ranks.get(keyOf(path.slice(-1))) ?? ranks.size;
  return distinct([...paths, ...loose]).sort((a, b) => rankOf(a) - rankOf(b));
}

export function writeKeywords(packet: XmpPacket, keywords: KeywordPath[], inherited: KeywordPath[] = []): void {
  const lastNames = (paths: KeywordPath[]): string[] => [...new Set(paths.map((path) => path.at(-1)!))];
  const spelt = (paths: KeywordPath[]): string =>
    JSON.stringify([paths.map((path) => path.join("\n")).sort(), lastNames(paths)]);
  const stated = readKeywords(packet);
  if (stated ? spelt(stated) === spelt(keywords) : keywords.length + inherited.length === 0) return;
  const all = distinct([...keywords, ...allKeywords(packet)?.filter(isBookkeeping) ?? []]);
  packet.setList("dc:subject", "Bag", [...new Set([...lastNames(all), ...all.flat()])]);
  for (const [index, [property, separator, kind]] of TREES.entries()) {
    if (index > 0 && packet.get(property) === undefined) continue;
    // A bar inside a name would read back as a level, so such a keyword is left to the other lists.
    const fitting = all.filter((path) => separator !== "|" || !path.some((name) => name.includes("|")));
    packet.setList(property, kind, fitting.map((path) => path.join(separator)));
  }
}
