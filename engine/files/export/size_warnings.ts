import { type OutputRequest, scaleFor } from "../../develop/output_options.ts";
import type { Size } from "../../image/orientation.ts";

/** The warning, if `dontEnlarge` kept some files below the size in `asked`. The default size is only a ceiling. */
export function sizeWarnings(files: Partial<Size>[], asked: OutputRequest): string[] {
  const small = (files as Size[]).filter((size) => {
    // Rounding the short side to a whole pixel is no shortfall.
    return size.width && (scaleFor(size, asked) - 1) * Math.min(size.width, size.height) > 1;
  });
  if (asked.dontEnlarge === false || small.length === 0) return [];
  const which = files.length === 1 ? "The file is" : `${small.length} of the ${files.length} files are`;
  const example = `${small.length > 1 ? "such as " : ""}${small[0].width} x ${small[0].height}`;
  return [`${which} smaller than asked (${example}), since photos are enlarged only with dontEnlarge false.`];
}
