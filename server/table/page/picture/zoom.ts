import { signal } from "@preact/signals";
import { clamp } from "../../../../engine/image/clamp.ts";
import type { Size } from "../../../../engine/image/orientation.ts";
import { show, ui } from "../state/window.ts";
import { followDrag, pointIn } from "../widgets/drag.ts";
import { renderSize } from "./rendering.tsx";

const MARGIN = 16;

/** The point that is in the middle at 100%, from 0 to 1. Every picture shares it, side by side or one after another. */
const centre = signal([0.5, 0.5]);

/** How a picture is shown in a room. */
interface Framing {
  style: Record<string, string>;
  box: Size;
  /** The size to render, and the part if not the whole. */
  size: number;
  region?: number[];
}

export function framing(picture: Size, room: Size): Framing {
  const frame = ui.zoom.value === "100%" ? zoomed(picture, room) : fitted(picture, room);
  return { ...frame, style: { width: `${frame.box.width}px`, height: `${frame.box.height}px` } };
}

function fitted(picture: Size, room: Size): Omit<Framing, "style"> {
  const fits = Math.min((room.width - 2 * MARGIN) / picture.width, (room.height - 2 * MARGIN) / picture.height);
  const [width, height] = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side * fits)));
  return { box: { width, height }, size: renderSize(Math.max(width, height)) };
}

/** The part of the picture that fits the room at one picture pixel to each of the screen's. */
function zoomed(picture: Size, room: Size): Omit<Framing, "style"> {
  const [x, y] = centre.value;
  const width = Math.min(picture.width, room.width * devicePixelRatio);
  const height = Math.min(picture.height, room.height * devicePixelRatio);
  const [across, down] = [width / picture.width, height / picture.height];
  const [left, top] = [clamp(x - across / 2, 0, 1 - across), clamp(y - down / 2, 0, 1 - down)];
  return {
    region: [left, top, Math.min(1, left + across), Math.min(1, top + down)],
    box: { width: width / devicePixelRatio, height: height / devicePixelRatio },
    size: Math.max(16, Math.round(Math.max(width, height))),
  };
}

/** Zooms in on the spot under the pointer, or out again. */
export function toggleZoomAt(box: DOMRect, pointer: MouseEvent): void {
  const isFitted = ui.zoom.peek() === "fit";
  if (isFitted) centre.value = pointIn(box, pointer);
  show({ zoom: isFitted ? "100%" : "fit" });
}

/** A drag on a zoomed picture moves about in it. */
export function pan(down: PointerEvent, { region }: Framing, onClick?: (box: DOMRect, up: PointerEvent) => void): void {
  const box = (down.currentTarget as Element).getBoundingClientRect();
  const start = pointIn(box, down);
  followDrag(down, {
    onMove(pointer) {
      if (!region) return;
      centre.value = pointIn(box, pointer).map((at, axis) => {
        const [low, high] = [region[axis], region[axis + 2]];
        return (low + high) / 2 - (at - start[axis]) * (high - low);
      });
    },
    onEnd: (pointer, moved) => moved || onClick?.(box, pointer),
  });
}
