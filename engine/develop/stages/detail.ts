import { blur, blurReach } from "../../image/blur.ts";
import { kernels, scratch, upload } from "../../kernels/kernels.ts";
import { smoothstep } from "../curves.ts";
import type { Scene } from "../scene.ts";
import { sliderValue } from "../settings.ts";
import { lightingOf } from "./lighting.ts";
import { addressOf, pixelsOf, type Planes, type RowStage, wholeOf } from "./row.ts";

/** A range of detail sizes, between two blurs, in output pixels. */
interface DetailRange {
  fine: number;
  coarse: number;
  /** Differences far above this are edges, and are not raised further, since that would ring. */
  limit: number;
  /** Slopes below this count as flat, and are left alone. */
  flat: number;
}

type DetailRangeName = "texture" | "sharpen" | "output";

/** Radius in output pixels, and amount. Paper spreads ink, matte more than glossy. */
const OUTPUT_SHARPENING = { none: [0, 0], screen: [0.6, 0.6], glossy: [0.8, 0.9], matte: [1.1, 1.1] };

/** Texture and sharpening, as unsharp masks. They need neighbours, so their planes are made once per strip and read row by row. */
export interface Detail {
  /** Rows that `prepare` needs beyond the strip, for the stages made so far. */
  margin(): number;
  prepare(base: Planes): void;
  stage(name: DetailRangeName, amount: number): RowStage | undefined;
}

function edgeWeights(smooth: Float32Array, width: number, flat: number): Float32Array {
  const weights = scratch("edges", smooth.length), last = smooth.length - 1;
  for (let i = 0; i <= last; i++) {
    const x = i % width;
    const across = smooth[x < width - 1 ? i + 1 : i] - smooth[x > 0 ? i - 1 : i];
    const down = smooth[i + width <= last ? i + width : i] - smooth[i >= width ? i - width : i];
    weights[i] = smoothstep(0.4 * flat, flat, Math.sqrt(across * across + down * down));
  }
  return weights;
}

function rangesOf({ layout: { scale, longEdge }, settings, sharpen }: Scene): Record<DetailRangeName, DetailRange> {
  const [radius, detail, masking] = ["Radius", "Detail", "Masking"].map((part) =>
    sliderValue(settings, `detail.sharpen${part}`)
  );
  // Texture leaves out the finest detail, which is mostly noise, wherever the output is large enough to show it.
  const noise = longEdge / 4000;
  return {
    texture: { fine: noise > 0.5 ? noise : 0, coarse: longEdge / 400, limit: 0.035, flat: 0 },
    sharpen: { fine: 0, coarse: radius * scale, limit: 0.02 + detail / 500, flat: masking / 1200 },
    output: { fine: 0, coarse: OUTPUT_SHARPENING[sharpen][0], limit: 0.08, flat: 0 },
  };
}

export const outputSharpening = ({ sharpen }: Scene): number => OUTPUT_SHARPENING[sharpen][1];

export function detailOf(scene: Scene): Detail {
  const ranges = rangesOf(scene);
  const { width } = scene.layout.window;
  const { weights, clip } = lightingOf(scene.source);
  const shares = upload(weights.map((weight) => weight / clip));
  const noise = 1.2 * (scene.source.sensor?.noise ?? 0) / Math.sqrt(clip) * Math.min(1, scene.layout.scale);
  const planes = new Map<DetailRangeName, Float32Array>();
  return {
    margin: () => Math.max(0, ...[...planes.keys()].map((name) => blurReach(ranges[name].coarse) + 1)),
    prepare(base): void {
      if (planes.size === 0) return;
      const root = scratch("root", base.r.length);
      kernels.rootLuminance(...wholeOf(base), shares, root.byteOffset);
      for (const name of planes.keys()) {
        const { fine, coarse, limit, flat } = ranges[name];
        const plane = blur(root, scratch(name, root.length), width, coarse);
        const edges = flat ? edgeWeights(plane, width, flat) : undefined;
        const sharp = fine ? blur(root, scratch("fine", root.length), width, fine) : root;
        kernels.isolateDetail(sharp.byteOffset, plane.byteOffset, plane.length, limit, noise);
        for (let i = 0; edges && i < plane.length; i++) plane[i] *= edges[i];
        planes.set(name, plane);
      }
    },
    stage(name, amount): RowStage | undefined {
      if (!amount) return undefined;
      planes.set(name, new Float32Array());
      return (row) => kernels.addDetail(...pixelsOf(row), addressOf(planes.get(name)!, row.start + row.from), amount);
    },
  };
}
