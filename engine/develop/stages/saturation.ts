import { kernels } from "../../kernels/kernels.ts";
import { pixelsOf, type RowStage } from "./row.ts";

/** Saturation, at constant luminance. */
export function saturationStage(amount: number): RowStage | undefined {
  if (!amount) return undefined;
  const factor = 1 + amount / 100 * (amount > 0 ? 1.04 : 1);
  return (row) => kernels.saturate(...pixelsOf(row), factor);
}

export function vibranceStage(amount: number): RowStage | undefined {
  if (!amount) return undefined;
  return (row) => kernels.vibrate(...pixelsOf(row), amount / 100);
}
