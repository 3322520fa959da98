import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { CommandId, ResultOf } from "../../../engine/commands/registry.ts";
import type { PhotoRow } from "../messages.ts";
import { revision, rowOf, watchRow } from "./library.ts";
import { newestOnly } from "./pending.ts";
import { command } from "./server.ts";

// Every effect here is a layout effect: the other kind waits for a frame, and a background tab draws none.

export interface Size {
  width: number;
  height: number;
}

export function useSize(ref: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = (): void => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

export function useRow(id: number): PhotoRow | undefined {
  useLayoutEffect(() => watchRow(id), [id]);
  return rowOf(id);
}

/** A read command's answer, asked again whenever the library changes. */
export function useAnswer<Id extends CommandId>(id: Id, params: object): ResultOf<Id> | undefined {
  const key = JSON.stringify(params);
  const [latest, setLatest] = useState<{ key: string; answer?: ResultOf<Id> }>();
  const load = useMemo(() =>
    newestOnly(async (key: string) => {
      setLatest({ key, answer: await command(id, JSON.parse(key)).catch(() => undefined) });
    }), [id]);
  useLayoutEffect(() => void load(key), [key, revision.value]);
  return latest?.key === key ? latest.answer : undefined;
}

/** Follows a pressed pointer until it is let go. Listening on the window lets an agent's events drag too. */
export function followDrag(onMove: (event: PointerEvent) => void, onEnd: (event: PointerEvent) => void): void {
  const ended = new AbortController();
  const end = (event: PointerEvent): void => {
    ended.abort();
    onEnd(event);
  };
  addEventListener("pointermove", onMove, ended);
  addEventListener("pointerup", end, ended);
  addEventListener("pointercancel", end, ended);
}

/** Where a pointer is on an element, from 0 to 1 each way. */
export function pointOn(element: Element, { clientX, clientY }: MouseEvent): [number, number] {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [clamp((clientX - left) / width, 0, 1), clamp((clientY - top) / height, 0, 1)];
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
