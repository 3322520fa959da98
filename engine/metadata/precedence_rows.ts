// The parts that the rows of `precedence.ts` are made of: a row, and a reader for each kind of source.
import { defined } from "../image/defined.ts";
import { exifNumbers, exifText, parseRational, windowsText } from "./exif.ts";
import type { Sources } from "./sources.ts";
import { type ContactField, readContact } from "./xmp/contact.ts";
import type { Property } from "./xmp/namespaces.ts";
import type { XmpPacket } from "./xmp/packet.ts";

/** The values that one source has for a row, unchecked. */
type ValueReader<Value> = (sources: Sources) => (Value | undefined)[];
/** The values that pass a row's check, the strongest first. */
export type PrecedenceRow<Value> = (sources: Sources) => IteratorObject<Value>;
export type PrecedenceRows<Values> = { [Name in keyof Values]-?: PrecedenceRow<Exclude<Values[Name], undefined>> };
type PacketReader<Value> = (packet: XmpPacket) => Value | undefined;

export function winners<Values>(rows: PrecedenceRows<Values>, sources: Sources): Values {
  const entries = Object.entries<PrecedenceRow<unknown>>(rows).map(([name, row]) => [name, row(sources).next().value]);
  return defined(Object.fromEntries(entries));
}

export function row<Given, Value>(
  check: (value: Given, sources: Sources) => Value | undefined,
  ...list: ValueReader<Given>[]
): PrecedenceRow<Value> {
  return function* (sources) {
    for (const source of list) {
      for (const given of source(sources)) {
        const value = given === undefined ? undefined : check(given, sources);
        if (value !== undefined) yield value;
      }
    }
  };
}

export function unchecked<Value>(...list: ValueReader<Value>[]): PrecedenceRow<Value> {
  return row((value: Value) => value, ...list);
}

export function from<Name extends keyof Sources, Value>(
  name: Name,
  read: (source: NonNullable<Sources[Name]>) => Value | undefined,
): ValueReader<Value> {
  return (sources) => sources[name] ? [read(sources[name])] : [];
}

export function sidecars<Value>(...readers: PacketReader<Value>[]): ValueReader<Value> {
  return (sources) => sources.sidecars?.flatMap((packet) => readers.map((read) => read(packet))) ?? [];
}

export function embedded<Value>(...readers: PacketReader<Value>[]): ValueReader<Value> {
  return ({ embeddedXmp }) => embeddedXmp ? readers.map((read) => read(embeddedXmp)) : [];
}

/** The sidecars, and then the XMP inside the file. */
export function xmp<Value>(...readers: PacketReader<Value>[]): ValueReader<Value> {
  const both = [sidecars(...readers), embedded(...readers)];
  return (sources) => both.flatMap((source) => source(sources));
}

export function contact(field: ContactField): PrecedenceRow<string> {
  return unchecked(xmp((packet) => readContact(packet, field)));
}

export function text(property: Property): PacketReader<string> {
  return (packet) => packet.text(property);
}

export function numbers(property: Property): PacketReader<number[]> {
  return (packet) => packet.list(property)?.flatMap((item) => item.trim().split(/\s+/)).map(parseRational);
}

export function number(property: Property): PacketReader<number> {
  return (packet) => numbers(property)(packet)?.[0];
}

export function iptc(dataset: number): ValueReader<string> {
  return from("iptc", (it) => it.has(dataset) ? [...it.get(dataset)!].join("; ") : undefined);
}

export function exif(tag: number): ValueReader<string> {
  return from("exif", (it) => exifText(it, tag));
}

export function exifNumber(tag: number): ValueReader<number> {
  return from("exif", (it) => exifNumbers(it, tag)[0]);
}

/** Some cameras give the aperture and the time only in stops, and some write zero for "unknown". */
export function exifStops(tag: number, base: number): ValueReader<number> {
  return from("exif", (it) => Number((base ** (exifNumbers(it, tag)[0] || NaN)).toPrecision(2)));
}

export function windows(tag: number): ValueReader<string> {
  return from("exif", (it) => windowsText(it, tag));
}
