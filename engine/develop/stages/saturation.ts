import { kernels } from "../../kernels/kernels.ts";
import { smoothstep } from "../curves.ts";
import { hueTable } from "./mixer.ts";
import { pixelsOf, type RowStage } from "./row.ts";

/** Saturation, at constant luminance. */
export function saturationStage(amount: number): RowStage | undefined {
  if (!amount) return undefined;
  const factor = 1 + amount / 100 * (amount > 0 ? 1.04 : 1);
  return (row) => kernels.saturate(...pixelsOf(row), factor);
}

/** How much of a rise in vibrance a hue is spared. Skin lies around 20 degrees. */
const skinShare = (hue: number): number => 0.6 * smoothstep(41, 16, Math.abs((hue - 20 + 540) % 360 - 180));

export function vibranceStage(amount: number): RowStage | undefined {
  if (!amount) return undefined;
  const amounts = hueTable((hue) => amount / 100 * (amount > 0 ? 1 - skinShare(hue) : 1));
  return (row) => kernels.vibrate(...pixelsOf(row), amounts, amount > 0);
}
