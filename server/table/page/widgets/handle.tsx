import type { JSX } from "preact";
import { followDrag, pointIn } from "./drag.ts";

const NUDGES: Record<string, number[]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** How far something has been moved, in shares of the overlay that it is on. */
export interface Movement {
  by: number[];
  withShift?: boolean;
  /** Set for a key's nudge, which another may follow at once. */
  merges?: string;
}

export interface Movable {
  onDraft(movement: Movement): void;
  onCommit(movement: Movement): void;
}

/** Drags something about on the nearest `.overlay`. */
export function dragOnOverlay(down: PointerEvent, { onDraft, onCommit }: Movable): void {
  const box = (down.currentTarget as Element).closest(".overlay")!.getBoundingClientRect();
  const start = pointIn(box, down);
  const movement = (pointer: PointerEvent): Movement => ({
    by: pointIn(box, pointer).map((at, axis) => at - start[axis]),
    withShift: pointer.shiftKey,
  });
  followDrag(down, {
    onMove: (pointer) => onDraft(movement(pointer)),
    onEnd: (pointer, moved) => moved && onCommit(movement(pointer)),
  });
}

interface HandleProps extends Movable {
  widget: string;
  name: string;
  subject: string;
  class?: string;
  /** Its place on the overlay, unless its class gives that. */
  at?: number[];
  /** By a double click, or Delete. */
  onRemove?(): void;
}

export function Handle({ widget, name, subject, at, onRemove, ...props }: HandleProps): JSX.Element {
  const key = (event: KeyboardEvent): void => {
    const by = NUDGES[event.key]?.map((direction) => direction * (event.shiftKey ? 0.05 : 0.01));
    if (by) props.onCommit({ by, merges: `${widget} ${subject}` });
    else if (onRemove && ["Delete", "Backspace"].includes(event.key)) onRemove();
    else return;
    event.preventDefault();
  };
  return (
    <div
      role="button"
      tabIndex={0}
      class={`handle ${props.class ?? ""}`}
      style={at && { left: `${100 * at[0]}%`, top: `${100 * at[1]}%` }}
      data-widget={widget}
      aria-label={`${name}. Move it with the arrow keys`}
      onPointerDown={(event) => dragOnOverlay(event, props)}
      onDblClick={onRemove}
      onKeyDown={key}
    />
  );
}
