import type { WindowRequests } from "../../messages.ts";

/** With its envelope, a result stays under 1 MB. */
const MOST_CHARACTERS = 950_000;

/** Has the browser draw a copy of the page, with the page's own styles, as an SVG image. It needs no permission. */
export async function screenshot({ maxSize, format }: WindowRequests["screenshot"]): Promise<object> {
  const page = document.getElementById("table")!;
  await Promise.allSettled([...page.querySelectorAll("img")].map((image) => image.decode()));
  const rules = [...document.styleSheets].flatMap(({ cssRules }) => [...cssRules]);
  const css = rules.map(({ cssText }) => cssText).join("\n");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${innerWidth}" height="${innerHeight}">` +
    `<style><![CDATA[${css}]]></style><foreignObject width="100%" height="100%">` +
    `${new XMLSerializer().serializeToString(stillCopy(page))}</foreignObject></svg>`;
  const image = new Image();
  // XML forbids control characters, which a file's name may have.
  image.src = `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed().replace(/[^\P{Cc}\n]/gu, " "))}`;
  await image.decode();

  const scale = Math.min(devicePixelRatio, maxSize / Math.max(innerWidth, innerHeight));
  const canvas = drawn(image, Math.round(innerWidth * scale), Math.round(innerHeight * scale));
  let url = canvas.toDataURL(`image/${format ?? "png"}`, 0.9);
  for (let quality = 0.9; !format && url.length > MOST_CHARACTERS && quality > 0.2; quality -= 0.2) {
    url = canvas.toDataURL("image/jpeg", quality);
  }
  const [, mimeType, data] = url.split(/^data:|;base64,/);
  return {
    data,
    mimeType,
    width: canvas.width,
    height: canvas.height,
    windowWidth: innerWidth,
    windowHeight: innerHeight,
  };
}

/** A copy that holds what markup does not: pictures, typed text and how far things are scrolled. */
function stillCopy(page: HTMLElement): HTMLElement {
  const copy = page.cloneNode(true) as HTMLElement;
  const copies = [...copy.querySelectorAll<HTMLElement>("*")];
  page.querySelectorAll("*").forEach((original, index) => {
    const twin = copies[index];
    if (original instanceof HTMLInputElement) twin.setAttribute("value", original.value);
    if (original instanceof HTMLTextAreaElement) twin.textContent = original.value;
    if (original instanceof HTMLImageElement && original.naturalWidth > 0) {
      twin.setAttribute(
        "src",
        drawn(original, original.naturalWidth, original.naturalHeight).toDataURL("image/jpeg", 0.95),
      );
    }
    if (original instanceof HTMLCanvasElement) {
      const picture = Object.assign(new Image(), { className: "canvas", src: original.toDataURL("image/jpeg", 0.95) });
      picture.style.cssText = original.style.cssText;
      twin.replaceWith(picture);
    }
    // The copy would make room for a scroll bar, even where the real one floats over the content.
    const hasBar = original.getBoundingClientRect().width - original.clientWidth > 2;
    if (original.scrollHeight > original.clientHeight && !hasBar) twin.style.scrollbarWidth = "none";
    const scrolled = original.parentElement!.scrollTop;
    if (scrolled > 0 && getComputedStyle(original).position !== "sticky") twin.style.translate = `0 ${-scrolled}px`;
  });
  return copy;
}

function drawn(image: CanvasImageSource, width: number, height: number): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")!.drawImage(image, 0, 0, width, height);
  return canvas;
}
