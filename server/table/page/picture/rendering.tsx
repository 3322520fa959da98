import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { SettingsPatch } from "../../../../engine/develop/settings.ts";
import { newestOnly } from "../link/pending.ts";
import { Offline, online, request } from "../link/server.ts";
import { forPeople } from "../widgets/wording.ts";

/** The arguments of `photo.render`. */
interface RenderRequest {
  id: number;
  size: number;
  region?: number[];
  settings?: SettingsPatch;
  overlay?: number;
}

/** The picture that was drawn last, for the histogram. */
export const lastDrawn = signal<{ canvas: HTMLCanvasElement } | undefined>(undefined);

/** Sizes come in steps, so that the engine's caches serve a resized window too. */
export function renderSize(longEdge: number): number {
  return Math.min(2560, Math.ceil(longEdge * devicePixelRatio / 128) * 128);
}

interface RenderingProps {
  wanted: RenderRequest;
  /** The same request gives another picture when this changes. */
  look: string;
  name: string;
  measured?: boolean;
  /** Degrees clockwise. */
  turn?: number;
}

/** While a pan's new picture is on its way, the old one moves with the pointer. */
function shiftBetween(drawn?: number[], wanted?: number[]): string {
  if (!drawn || !wanted) return "none";
  return [0, 1].map((axis) => `${100 * (drawn[axis] - wanted[axis]) / (wanted[axis + 2] - wanted[axis])}%`).join(" ");
}

/** A picture from the engine. While one render runs, only the newest wish is kept. */
export function Rendering({ wanted, look, name, measured, turn = 0 }: RenderingProps): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [shown, setShown] = useState<{ region?: number[]; error?: string }>({});
  const draw = useMemo(() =>
    newestOnly(async (params: RenderRequest, measured?: boolean) => {
      if (!canvas.current) return;
      try {
        const { bytes } = await request("commands/photo.render", { ...params, format: "jpeg" });
        const bitmap = await createImageBitmap(new Blob([bytes]));
        const target = canvas.current;
        if (!target) return;
        if (target.width !== bitmap.width) target.width = bitmap.width;
        if (target.height !== bitmap.height) target.height = bitmap.height;
        target.getContext("2d", { alpha: false })!.drawImage(bitmap, 0, 0);
        bitmap.close();
        if (measured && !params.overlay) lastDrawn.value = { canvas: target };
        setShown({ region: params.region });
      } catch (failure) {
        if (failure instanceof Offline) return;
        if (measured && canvas.current) lastDrawn.value = undefined;
        setShown({ error: forPeople((failure as Error).message) });
      }
    }), []);
  useLayoutEffect(() => void draw(wanted, measured), [JSON.stringify(wanted), look, online.value]);
  const style = { rotate: `${turn}deg`, translate: shiftBetween(shown.region, wanted.region) };
  return (
    <div class="clip">
      <canvas ref={canvas} role="img" aria-label={name} style={style} />
      {shown.error && <p class="empty" role="alert">{shown.error}</p>}
    </div>
  );
}
