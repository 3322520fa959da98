const PAGE = new URL("./page/", import.meta.url);
const SHARED_STYLES = ["theme", "widgets", "thumbnails"];

export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src blob: data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const HEAD = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Lighthand</title>`;

const INDEX = `${HEAD}
<link rel="icon" href="data:,">
<link rel="stylesheet" href="page.css">
<script type="module" src="page.js"></script>
<body><div id="table"></div></body>
</html>`;

interface PageFile {
  text: string;
  type: string;
}

function styles(...names: string[]): string {
  const read = (name: string): string => Deno.readTextFileSync(new URL(`styles/${name}.css`, PAGE));
  return [...SHARED_STYLES, ...names].map(read).join("");
}

async function script(entry: string): Promise<string> {
  return (await import("./bundle.ts")).bundle(new URL(entry, PAGE));
}

let pageScript: Promise<string> | undefined;
let reviewScript: Promise<string> | undefined;

/** A file of the light table, by its path under `/table/`. */
export async function pageFile(path: string): Promise<PageFile | undefined> {
  if (path === "") return { text: INDEX, type: "text/html" };
  if (path === "page.css") return { text: styles("layout", "panels", "pictures"), type: "text/css" };
  if (path === "page.js") return { text: await (pageScript ??= script("main.tsx")), type: "text/javascript" };
}

/** The app that shows photos in a chat, as one document that can load nothing. */
export async function reviewPage(): Promise<string> {
  const code = await (reviewScript ??= script("review/main.tsx"));
  return `${HEAD}
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<style>${styles("review")}</style>
<body><div id="table"></div>
<script type="module">${code.replace(/<(?=\/script|!--)/gi, "\\x3c")}</script></body>
</html>`;
}
