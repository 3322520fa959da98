/** A press that wanders no further than this is a click. */
const CLICK_PIXELS = 2;
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

interface Drag {
  onMove(pointer: PointerEvent): void;
  /** Always called, once, with the last place of the pointer. */
  onEnd(pointer: PointerEvent, moved: boolean): void;
}

let endCurrent: (() => void) | undefined;

export function isDragging(): boolean {
  return endCurrent !== undefined;
}

/** Ends any drag where it is, as if the pointer had been let go. */
export function finishDrag(): void {
  endCurrent?.();
}

/** Only the main button drags. Ctrl with it is a right click on a Mac. */
export function startsDrag({ button, ctrlKey }: PointerEvent): boolean {
  return button === 0 && !ctrlKey && !isDragging();
}

/**
 * Follows a pressed pointer. However the drag ends, it is kept: a key or leaving the window ends it first, so nothing
 * else happens while it lasts. Listening on the window lets an agent's events drag too.
 */
export function followDrag(down: PointerEvent, { onMove, onEnd }: Drag): void {
  if (!startsDrag(down)) return;
  const ended = new AbortController();
  const options = { signal: ended.signal, capture: true };
  let last = down;
  let moved = false;
  const move = (pointer: PointerEvent): void => {
    if (pointer.pointerId !== down.pointerId) return;
    moved ||= Math.hypot(pointer.clientX - down.clientX, pointer.clientY - down.clientY) > CLICK_PIXELS;
    if (moved) onMove(last = pointer);
  };
  const end = endCurrent = (): void => {
    ended.abort();
    endCurrent = undefined;
    onEnd(last, moved);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", (pointer) => {
    move(pointer);
    if (pointer.pointerId === down.pointerId) end();
  }, options);
  addEventListener("keydown", (event) => {
    if (MODIFIERS.includes(event.key)) return;
    if (event.key === "Escape") event.preventDefault();
    end();
  }, options);
  addEventListener("pointercancel", end, options);
  addEventListener("blur", end, { signal: ended.signal });
}

/** Where a pointer is in a box, from 0 to 1 each way. Measure the box at the press: its element may not last. */
export function pointIn({ left, top, width, height }: DOMRect, { clientX, clientY }: MouseEvent): number[] {
  return [(clientX - left) / width, (clientY - top) / height].map((share) => Number(share.toFixed(4)));
}
