import { type Document, DOMParser, type Node, XMLSerializer } from "@xmldom/xmldom";

const LIMITS = { characters: 32 << 20, tags: 200_000, "namespace declarations": 5000 };

/**
 * Photoshop's list of pasted documents and Lightroom's brush strokes run to megabytes.
 * Their items are hidden from the parser in one processing instruction, since each would cost it 2 KB.
 */
const BULK = /(<(?:photoshop:DocumentAncestors|crs:Dabs)>\s*<rdf:(?:Bag|Seq)>)((?:\s*<rdf:li>[^<>&]*<\/rdf:li>)+)/g;
const FOLD = `<?folded-${crypto.randomUUID()} |`;

function count(text: string, part: string): number {
  let found = 0;
  for (let at = -1; (at = text.indexOf(part, at + 1)) >= 0;) found++;
  return found;
}

function requireWithin(kind: keyof typeof LIMITS, found: number): void {
  if (found > LIMITS[kind]) throw new Error(`it has ${found} ${kind}, and the limit is ${LIMITS[kind]}.`);
}

/** Refuses XML that is not well-formed: repairing it would mean guessing, and later saving the guess. */
export function parseXml(text: string): Document {
  requireWithin("characters", text.length);
  let folded = 0;
  // Packets inside files are padded, with spaces or zeros.
  const xml = text.slice(0, text.lastIndexOf(">") + 1).trimStart().replace(BULK, (_, opening, items) => {
    folded += count(items, "<");
    return `${opening}${FOLD}${items}?>`;
  });
  requireWithin("tags", count(xml, "<") - folded);
  requireWithin("namespace declarations", count(xml, "xmlns"));
  let fault = "";
  const parser = new DOMParser({
    locator: false,
    // XML 1.0's rule. The default also takes U+2028 and U+0085 in a caption for line ends.
    normalizeLineEndings: (source) => source.replace(/\r\n?/g, "\n"),
    onError: (_, message) => {
      if (!message.startsWith("Unicode replacement")) throw new Error(fault ||= message);
    },
  });
  try {
    return parser.parseFromString(xml, "text/xml");
  } catch (error) {
    throw new Error(`it is not well-formed XML (${(fault || (error as Error).message).split("\n")[0].slice(0, 160)}).`);
  }
}

/** The texts of a list whose items were hidden from the parser; undefined for any other element. */
export function foldedItems({ firstChild }: Node): string[] | undefined {
  if (!firstChild || !FOLD.startsWith(`<?${firstChild.nodeName} `)) return undefined;
  return Array.from(firstChild.nodeValue!.matchAll(/<rdf:li>([^<]*)/g), ([, text]) => text);
}

export function serializeXml(node: Node): string {
  const parts = new XMLSerializer().serializeToString(node).replaceAll("\r", "&#13;").split(FOLD);
  return parts.map((part, i) => i > 0 ? part.replace("?>", "") : part).join("");
}
