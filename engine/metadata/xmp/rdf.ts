// How RDF spells lists, structures and texts in XML.
import type { Attr, Element, Node } from "@xmldom/xmldom";
import { NAMESPACES, RDF, XML, XMLNS } from "./namespaces.ts";
import { foldedItems } from "./xml.ts";

/** Text, the items of an array, or the fields of a structure. A language alternative reads as its default text. */
export type XmpValue = string | XmpValue[] | { [field: string]: XmpValue };

export function detach(node: Attr | Element): void {
  if (!isElement(node)) return void node.ownerElement!.removeAttributeNode(node);
  if (node.previousSibling?.nodeValue?.trim() === "") node.parentNode!.removeChild(node.previousSibling);
  node.parentNode!.removeChild(node);
}

/** Windows has written its namespace both with and without the last slash. */
export function namespaceOf({ namespaceURI }: Attr | Element): string | null {
  return `${namespaceURI}/` === NAMESPACES.MicrosoftPhoto ? NAMESPACES.MicrosoftPhoto : namespaceURI;
}

export function isElement(node: Node): node is Element {
  return node.nodeType === node.ELEMENT_NODE;
}

export function isRdf(element: Element, ...names: string[]): boolean {
  return element.namespaceURI === RDF && names.includes(element.localName!);
}

export function children(element: Element): Element[] {
  return [...element.childNodes].filter(isElement);
}

export function fieldsOf(element: Element): (Attr | Element)[] {
  const attributes = [...element.attributes].filter(({ namespaceURI }) =>
    ![RDF, XML, XMLNS, null].includes(namespaceURI)
  );
  return [...attributes, ...children(element)];
}

export function defaultItem(items: Element[]): Element {
  return items.find((item) => item.getAttribute("xml:lang") === "x-default") ?? items[0];
}

export function valueOf(node: Attr | Element, depth: number): XmpValue {
  if (!isElement(node)) return node.value;
  if (depth > 32) return {};
  const [first] = children(node);
  if (first && isRdf(first, "Alt")) {
    return children(first).length > 0 ? valueOf(defaultItem(children(first)), depth + 1) : "";
  }
  const folded = first && foldedItems(first);
  if (folded) return folded;
  if (first && isRdf(first, "Bag", "Seq")) return children(first).map((item) => valueOf(item, depth + 1));
  const fields = fieldsOf(first && isRdf(first, "Description") ? first : node);
  if (fields.length === 0) return node.textContent ?? "";
  const structure = Object.fromEntries(fields.map((field) => [field.localName, valueOf(field, depth + 1)]));
  // A text with qualifiers is written as a structure around `rdf:value`.
  return fields.some((field) => isElement(field) && isRdf(field, "value")) ? structure.value : structure;
}
