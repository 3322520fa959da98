import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { PhotoRow } from "../messages.ts";
import { CropOverlay } from "./crop_tool.tsx";
import { trial } from "./developing.ts";
import { clamp, followDrag, pointOn, type Size, useAnswer, useRow, useSize } from "./hooks.ts";
import { active, activeIndex, select, selection, shown } from "./library.ts";
import { MaskOverlay } from "./mask_tool.tsx";
import { Rendering, type RenderRequest, renderSize } from "./rendering.tsx";
import { describe, Marks } from "./thumbnail.tsx";
import { show, ui } from "./window_state.ts";

const UNCROPPED = { "crop.rect": null, "crop.angle": null };
/** Before and after are compared in the same frame. */
const FRAMING = ["crop", "geometry", "rotation", "mirrored"];
const MARGIN = 20;

function fitted(picture: Size, room: Size): Size {
  const scale = Math.max(
    0,
    Math.min((room.width - 2 * MARGIN) / picture.width, (room.height - 2 * MARGIN) / picture.height),
  );
  return { width: Math.round(picture.width * scale), height: Math.round(picture.height * scale) };
}

function pixels({ width, height }: Size): Record<string, string> {
  return { width: `${width}px`, height: `${height}px` };
}

/** The same settings with every value reset. */
function reset(settings: object): Record<string, unknown> {
  const isGroup = (value: unknown): value is object => typeof value === "object" && !Array.isArray(value);
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [key, isGroup(value) ? reset(value) : null]),
  );
}

export function Detail(): JSX.Element {
  const room = useRef<HTMLDivElement>(null);
  const size = useSize(room);
  const id = active.value;
  return (
    <div ref={room} class="stage-room">
      {id === undefined
        ? <p class="empty">Select a photo.</p>
        : size.width > 0 && <Loupe key={id} id={id} room={size} />}
    </div>
  );
}

function Loupe({ id, room }: { id: number; room: Size }): JSX.Element | null {
  const row = useRow(id);
  const developed = useAnswer("develop.get", { id });
  const [centre, setCentre] = useState([0.5, 0.5]);
  if (!row) return null;

  const tool = ui.tool.value;
  const unedited = ui.before.value && developed &&
    reset(Object.fromEntries(Object.entries(developed.settings).filter(([group]) => !FRAMING.includes(group))));
  const settings = unedited || (tool === "none" ? trial.value : { ...trial.value, ...UNCROPPED });
  const zoomed = ui.zoom.value === "100%" ? zoomedView(row.size, room, centre) : undefined;
  const box = zoomed?.box ?? fitted(tool === "none" ? row.size : row.frame, room);
  const wanted: RenderRequest = {
    id,
    settings,
    size: zoomed?.size ?? renderSize(Math.max(box.width, box.height)),
    region: zoomed?.region,
  };
  const angle = tool === "crop" ? Number(trial.value?.["crop.angle"] ?? developed?.settings.crop?.angle ?? 0) : 0;

  // A click zooms in on a spot or out again; a drag moves about while zoomed.
  const press = (down: PointerEvent): void => {
    if (tool !== "none") return;
    const stage = down.currentTarget as Element;
    const [x0, y0, x1, y1] = zoomed?.region ?? [0, 0, 1, 1];
    followDrag(({ clientX, clientY }) => {
      if (!zoomed) return;
      const [dx, dy] = [(clientX - down.clientX) / box.width, (clientY - down.clientY) / box.height];
      setCentre([(x0 + x1) / 2 - dx * (x1 - x0), (y0 + y1) / 2 - dy * (y1 - y0)]);
    }, (up) => {
      if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > 3) return;
      if (!zoomed) setCentre(pointOn(stage, up));
      show({ zoom: zoomed ? "fit" : "100%" });
    });
  };

  return (
    <div class={`stage ${tool} ${zoomed ? "zoomed" : ""}`} data-stage style={pixels(box)} onPointerDown={press}>
      <div class="clip">
        <Rendering
          wanted={wanted}
          look={row.look}
          name={describe(row)}
          measured
          style={{ transform: `rotate(${-angle}deg)` }}
        />
      </div>
      {tool === "crop" && <CropOverlay row={row} />}
      {tool !== "crop" && tool !== "none" && (
        <MaskOverlay id={id} kind={tool} box={box} masks={developed?.settings.masks ?? []} />
      )}
      {ui.before.value && <span class="tag">Before</span>}
    </div>
  );
}

/** The part of the picture that fits the room at one picture pixel to each of the screen's. */
function zoomedView(picture: Size, room: Size, [x, y]: number[]): { region: number[]; box: Size; size: number } {
  const width = Math.min(picture.width, room.width * devicePixelRatio);
  const height = Math.min(picture.height, room.height * devicePixelRatio);
  const [across, down] = [width / picture.width, height / picture.height];
  const [left, top] = [clamp(x - across / 2, 0, 1 - across), clamp(y - down / 2, 0, 1 - down)];
  return {
    region: [left, top, Math.min(1, left + across), Math.min(1, top + down)],
    box: { width: width / devicePixelRatio, height: height / devicePixelRatio },
    size: Math.round(Math.max(width, height)),
  };
}

/** The four selected photos around the active one, or with fewer than two, the active photo and the next. */
export function compared(): number[] {
  if (selection.value.size > 1) {
    const ids = [...selection.value];
    const start = clamp(4 * Math.floor(ids.indexOf(active.value!) / 4), 0, Math.max(0, ids.length - 4));
    return ids.slice(start, start + 4);
  }
  const first = clamp(activeIndex.value, 0, Math.max(0, shown.value.length - 2));
  return shown.value.slice(first, first + 2);
}

export function Compare(): JSX.Element {
  const ids = compared();
  const chosen = selection.value.size > 1 ? [...selection.value] : ids;
  return (
    <div class={`compare of-${ids.length}`} role="listbox" aria-label="Compared photos">
      {ids.map((id) => <Candidate key={id} id={id} onChoose={() => select(chosen, id)} />)}
    </div>
  );
}

function Candidate({ id, onChoose }: { id: number; onChoose(): void }): JSX.Element {
  const room = useRef<HTMLDivElement>(null);
  const size = useSize(room);
  const row: PhotoRow | undefined = useRow(id);
  const box = row && fitted(row.size, size);
  return (
    <div
      class="candidate"
      role="option"
      aria-selected={active.value === id}
      aria-label={row && describe(row)}
      data-widget={`compare.${id}`}
      onClick={onChoose}
    >
      <div ref={room} class="stage-room">
        {box && box.width > 0 && (
          <div class="stage" style={pixels(box)}>
            <Rendering
              wanted={{ id, size: renderSize(Math.max(box.width, box.height)) }}
              look={row.look}
              name={row.fileName}
            />
          </div>
        )}
      </div>
      <div class="caption">
        {row && (
          <>
            <span class="file">{row.fileName}</span>
            <Marks row={row} />
          </>
        )}
      </div>
    </div>
  );
}
