// Just enough of ONNX's protobuf to write a graph. The field numbers are those of onnx.proto.
import { Buffer } from "node:buffer";

type Field = [number, number | string | Uint8Array];

function varint(value: number): Uint8Array {
  const bytes = [];
  for (; value > 127; value = Math.floor(value / 128)) bytes.push(value % 128 | 128);
  return Uint8Array.of(...bytes, value);
}

function message(...fields: Field[]): Uint8Array {
  return Buffer.concat(fields.flatMap(([number, value]) => {
    if (typeof value === "number") return [varint(number << 3), varint(value)];
    const bytes = typeof value === "string" ? Buffer.from(value) : value;
    return [varint(number << 3 | 2), varint(bytes.length), bytes];
  }));
}

const each = (number: number, values: Field[1][]): Field[] => values.map((value) => [number, value]);
const FLOAT = 1;
const floats = (name: string) => message([1, name], [2, message([1, message([1, FLOAT])])]);

export class Graph {
  readonly #fields: Field[] = [];

  /** Adds an operator, and returns the name of its output. */
  node(op: string, inputs: string[], attributes: Record<string, number | number[]> = {}, output?: string): string {
    output ??= `added_${this.#fields.length}`;
    const written = Object.entries(attributes).map(([name, value]) =>
      Array.isArray(value) ? message([1, name], ...each(8, value), [20, 7]) : message([1, name], [3, value], [20, 2])
    );
    this.#fields.push([1, message(...each(1, inputs), [2, output], [4, op], ...each(5, written))]);
    return output;
  }

  constant(name: string, shape: number[], bytes: Uint8Array): string {
    this.#fields.push([5, message(...each(1, shape), [2, FLOAT], [8, name], [9, bytes])]);
    return name;
  }

  model(input: string, output: string): Uint8Array {
    const graph = message(...this.#fields, [2, "graph"], [11, floats(input)], [12, floats(output)]);
    return message([1, 8], [8, message([2, 13])], [7, graph]);
  }
}
