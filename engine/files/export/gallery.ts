// A page beside the exported pictures, on which a client chooses favourites. It needs no server and no network.
import { hash } from "node:crypto";
import { relative, sep } from "node:path";
import { html, raw } from "hono/html";
import { isVideoName } from "../../image/file_names.ts";
import { GALLERY_SCRIPT, GALLERY_STYLE } from "./gallery_assets.ts";

interface GalleryItem {
  /** The exported file. */
  path: string;
  /** What the client's list calls it, and the filter `names` finds it by. */
  name: string;
  width?: number;
  height?: number;
  title?: string;
  description?: string;
}

interface Gallery {
  title: string;
  /** The folder that the page is in. */
  folder: string;
  /** A line at the foot, such as a copyright notice. */
  notice?: string;
  items: GalleryItem[];
}

const allowed = (text: string): string => `'sha256-${hash("sha256", text, "base64")}'`;

/** Hono's `html` escapes every value, so a caption or a file name stays text. */
export async function galleryPage({ title, folder, notice, items }: Gallery): Promise<string> {
  const policy = `default-src 'none'; img-src 'self' file:; media-src 'self' file:; ` +
    `style-src ${allowed(GALLERY_STYLE)}; script-src ${allowed(GALLERY_SCRIPT)}`;
  const figures = items.map(({ path, name, width, height, title, description }) => {
    const address = relative(folder, path).split(sep).map(encodeURIComponent).join("/");
    // deno-fmt-ignore
    const picture = isVideoName(path)
      ? html`<video src="./${address}" controls preload="metadata"></video>`
      : html`<a href="./${address}"><img src="./${address}" width="${width}" height="${height}" alt="${description || title || name}" loading="lazy"></a>`;
    // deno-fmt-ignore
    return html`<figure>${picture}<figcaption><label><input type="checkbox" value="${name}"><span>${title || name}</span></label></figcaption></figure>\n`;
  });
  // deno-fmt-ignore
  return String(await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title>
<style>${raw(GALLERY_STYLE)}</style>
<header>
  <h1>${title}</h1>
  <label><input type="checkbox" id="only"> Only favourites (<span id="count">0</span>)</label>
  <button id="copy">Copy the list of favourites</button>
</header>
<main>
${figures}</main>
<footer>${notice}</footer>
<dialog id="large">
  <img alt="">
  <nav>
    <button id="previous" aria-label="Previous">&larr;</button>
    <button id="mark"></button>
    <button id="next" aria-label="Next">&rarr;</button>
    <button id="close">Close</button>
  </nav>
</dialog>
<dialog id="list">
  <p id="said"></p>
  <textarea readonly rows="10" aria-label="Favourites"></textarea>
  <form method="dialog"><button>Close</button></form>
</dialog>
<script>${raw(GALLERY_SCRIPT)}</script>
</html>
`);
}
