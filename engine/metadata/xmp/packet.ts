import type { Attr, Document, Element, Node } from "@xmldom/xmldom";
import { NAMESPACES, type Prefix, type Property, RDF, XML, XMLNS } from "./namespaces.ts";
import {
  children,
  defaultItem,
  detach,
  fieldsOf,
  isElement,
  isRdf,
  namespaceOf,
  valueOf,
  type XmpValue,
} from "./rdf.ts";
import { parseXml, serializeXml } from "./xml.ts";

const EMPTY = `<x:xmpmeta xmlns:x="adobe:ns:meta/">\n <rdf:RDF xmlns:rdf="${RDF}">\n </rdf:RDF>\n</x:xmpmeta>`;
/** Removing one takes time for each of the others. */
const MAX_PROPERTIES = 5000;
/** Characters that XML cannot hold in any form. */
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** A property in any namespace, or a field of one. */
export interface PropertyEntry {
  namespace: string;
  name: string;
  value(): XmpValue;
}

/** An XMP packet as a document, so that whatever we do not set stays as it was. */
export class XmpPacket {
  readonly #document: Document;
  readonly #root: Element;
  readonly #properties = new Map<string, (Attr | Element)[]>();

  private constructor(document: Document) {
    this.#document = document;
    const root = [document.documentElement!, ...children(document.documentElement!)].find((it) => isRdf(it, "RDF"));
    if (!root) throw new Error("it is XML, but not XMP: there is no rdf:RDF element.");
    this.#root = root;
    const nodes = children(root).flatMap(fieldsOf);
    if (nodes.length > MAX_PROPERTIES) {
      throw new Error(`it has ${nodes.length} properties, and the limit is ${MAX_PROPERTIES}.`);
    }
    for (const node of nodes) this.#index(node);
  }

  static empty(): XmpPacket {
    return XmpPacket.parse(EMPTY);
  }

  static parse(text: string): XmpPacket {
    return new XmpPacket(parseXml(text));
  }

  get(property: Property): XmpValue | undefined {
    const node = this.#properties.get(keyOf(property))?.at(-1);
    return node && valueOf(node, 0);
  }

  /** A property as a list, whether it was written as an array or as one text. */
  list(property: Property): string[] | undefined {
    const value = this.get(property);
    return value === undefined ? undefined : [value].flat().filter((item) => typeof item === "string");
  }

  text(property: Property): string | undefined {
    return this.list(property)?.join("; ");
  }

  /** Every property of one namespace, by its name there. */
  all(prefix: Prefix): Record<string, XmpValue> {
    const nodes = [...this.#properties.values()].map((nodes) => nodes.at(-1)!);
    const own = nodes.filter((node) => namespaceOf(node) === NAMESPACES[prefix]);
    return Object.fromEntries(own.map((node) => [node.localName, valueOf(node, 0)]));
  }

  remove(property: Property): void {
    this.#removeKey(keyOf(property));
  }

  /** Removes the properties, and with `nested` the fields at any depth, that pass a test. Says whether there were any. */
  removeWhere(isUnwanted: (entry: PropertyEntry) => boolean, { nested = false } = {}): boolean {
    const keys = [...this.#properties].filter(([, nodes]) => isUnwanted(entryOf(nodes.at(-1)!))).map(([key]) => key);
    for (const key of keys) this.#removeKey(key);
    const parents = nested ? [...this.#properties.values()].flat().filter(isElement) : [];
    let removed = keys.length;
    // The list grows as it is walked.
    for (const parent of parents) {
      for (const field of fieldsOf(parent)) {
        if (isUnwanted(entryOf(field))) {
          detach(field);
          removed++;
        } else if (isElement(field)) parents.push(field);
      }
    }
    return removed > 0;
  }

  /** Copies those of another packet's properties that are wanted, in place of any here with their names. */
  adopt(other: XmpPacket, isWanted: (entry: PropertyEntry) => boolean): void {
    for (const [key, nodes] of other.#properties) {
      const node = nodes.at(-1)!;
      if (!node.namespaceURI || !isWanted(entryOf(node))) continue;
      this.#removeKey(key);
      const { description, prefix } = this.#declare(node.namespaceURI, node.prefix ?? "ns");
      if (isElement(node)) {
        const closing = this.#makeRoom(description, 3);
        this.#index(description.insertBefore(this.#document.importNode(node, true), closing) as Element);
      } else {
        description.setAttributeNS(node.namespaceURI, `${prefix}:${node.localName}`, node.value);
        this.#index(description.getAttributeNode(`${prefix}:${node.localName}`)!);
      }
    }
  }

  set(property: Property, text: string): void {
    this.remove(property);
    const { description, namespace, name } = this.#placeFor(property);
    description.setAttributeNS(namespace, name, text.replace(FORBIDDEN, ""));
    this.#index(description.getAttributeNode(name)!);
  }

  setList(property: Property, kind: "Bag" | "Seq" | "Alt", items: string[]): Element {
    this.remove(property);
    const { description, namespace, name } = this.#placeFor(property);
    const element = this.#append(description, namespace, name, 3);
    const array = this.#append(element, RDF, `rdf:${kind}`, 4);
    // Appended, since inserting takes time for each item that is there already.
    for (const item of items) {
      array.appendChild(this.#indent(5));
      array.appendChild(this.#document.createElementNS(RDF, "rdf:li")).textContent = item.replace(FORBIDDEN, "");
    }
    array.appendChild(this.#indent(4));
    this.#index(element);
    return array;
  }

  /** Sets a structure, or an ordered list of them. Their fields, which may be lists and structures too, share its namespace. */
  setStructures(property: Property, value: object): void {
    this.remove(property);
    const { description, namespace, name } = this.#placeFor(property);
    const element = this.#append(description, namespace, name, 3);
    this.#fill(element, value, { namespace, prefix: element.prefix! }, 4);
    this.#index(element);
  }

  /** Sets the default text of a language alternative, and keeps its translations. */
  setDefaultText(property: Property, text: string): void {
    const node = this.#properties.get(keyOf(property))?.at(-1);
    const existing = node && isElement(node) ? children(node).find((child) => isRdf(child, "Alt")) : undefined;
    const items = children(existing && children(existing).length > 0 ? existing : this.setList(property, "Alt", [""]));
    const main = defaultItem(items);
    const old = main.textContent;
    if (!main.hasAttribute("xml:lang")) main.setAttributeNS(XML, "xml:lang", "x-default");
    // The default repeats one language's text, and the two must stay alike.
    for (const item of items.filter((it) => it.textContent === old)) item.textContent = text.replace(FORBIDDEN, "");
  }

  toString(): string {
    // We always write UTF-8, whatever was read.
    return `${serializeXml(this.#document).replace(/^(<\?xml [^>]*encoding=["'])[^"']*/, "$1UTF-8")}\n`;
  }

  /** The packet as it goes inside a file. */
  embeddable(): string {
    const xml = serializeXml(this.#document.documentElement!);
    return `<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n${xml}\n<?xpacket end="w"?>`;
  }

  /** Gives an element a list, a structure or a text as its content. */
  #fill(element: Element, value: unknown, fields: { namespace: string; prefix: string }, depth: number): void {
    const textOf = (simple: unknown): string => String(simple).replace(FORBIDDEN, "");
    if (typeof value !== "object" || value === null) {
      element.textContent = textOf(value);
    } else if (Array.isArray(value)) {
      const list = this.#append(element, RDF, "rdf:Seq", depth);
      for (const item of value) {
        list.appendChild(this.#indent(depth + 1));
        this.#fill(list.appendChild(this.#document.createElementNS(RDF, "rdf:li")) as Element, item, fields, depth + 2);
      }
      list.appendChild(this.#indent(depth));
    } else {
      const structure = this.#append(element, RDF, "rdf:Description", depth);
      for (const [field, inner] of Object.entries(value).filter(([, inner]) => inner !== undefined)) {
        const name = `${fields.prefix}:${field}`;
        if (typeof inner !== "object") structure.setAttributeNS(fields.namespace, name, textOf(inner));
        else this.#fill(this.#append(structure, fields.namespace, name, depth + 1), inner, fields, depth + 2);
      }
    }
  }

  #index(node: Attr | Element): void {
    const key = `${namespaceOf(node)} ${node.localName}`;
    if (!this.#properties.get(key)?.push(node)) this.#properties.set(key, [node]);
  }

  #removeKey(key: string): void {
    this.#properties.get(key)?.forEach(detach);
    this.#properties.delete(key);
  }

  #placeFor(property: Property): { description: Element; namespace: string; name: string } {
    const [usual, local] = property.split(":");
    const namespace = NAMESPACES[usual as Prefix];
    const { description, prefix } = this.#declare(namespace, usual);
    return { description, namespace, name: `${prefix}:${local}` };
  }

  /** The element that new properties go in, and a namespace's prefix there. */
  #declare(namespace: string, usual: string): { description: Element; prefix: string } {
    const description = children(this.#root)[0] ?? this.#append(this.#root, RDF, "rdf:Description", 2);
    if (description.attributes.length === 0) description.setAttributeNS(RDF, "rdf:about", "");
    let prefix = usual;
    while ((description.lookupNamespaceURI(prefix) ?? namespace) !== namespace) prefix += "_";
    if (!description.lookupNamespaceURI(prefix)) description.setAttributeNS(XMLNS, `xmlns:${prefix}`, namespace);
    return { description, prefix };
  }

  #indent(width: number): Node {
    return this.#document.createTextNode(`\n${" ".repeat(width)}`);
  }

  /** Starts a new line at the end of an element, and returns the node that its content goes before. */
  #makeRoom(parent: Element, depth: number): Node {
    const closing = parent.lastChild?.nodeValue?.trim() === ""
      ? parent.lastChild
      : parent.appendChild(this.#indent(depth - 1));
    parent.insertBefore(this.#indent(depth), closing);
    return closing;
  }

  #append(parent: Element, namespace: string, name: string, depth: number): Element {
    const closing = this.#makeRoom(parent, depth);
    return parent.insertBefore(this.#document.createElementNS(namespace, name), closing) as Element;
  }
}

function entryOf(node: Attr | Element): PropertyEntry {
  return { namespace: namespaceOf(node) ?? "", name: node.localName!, value: () => valueOf(node, 0) };
}

function keyOf(property: Property): string {
  const [prefix, name] = property.split(":");
  return `${NAMESPACES[prefix as Prefix]} ${name}`;
}
