import assert from "node:assert/strict";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { serveLibrary } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";

const LISTS = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const SUITES = [
  { runner: "0.1.16", scenarios: ["server-initialize", "ping", ...LISTS], options: [] },
  { runner: "0.2.0-alpha.12", scenarios: LISTS, options: ["--spec-version", "2026-07-28"] },
];

Deno.test("the official conformance scenarios", async (t) => {
  using home = scratchFolder();
  await using server = await serveLibrary(["--library", `${home.path}/library`], { home: home.path });
  // The runner cannot send a token, so this adds one and passes everything else on as it came, Host included.
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${server.token}` };
    incoming.pipe(request(server.url, { method: incoming.method, headers, agent: false }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers));
    }));
  });
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;

  for (const { runner, scenarios, options } of SUITES) {
    for (const scenario of scenarios) {
      await t.step(`${scenario} (${runner})`, async () => {
        const program = `npm:@modelcontextprotocol/conformance@${runner}`;
        const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
          args: ["run", "-A", "--no-config", program, "server", "--url", url, "--scenario", scenario, ...options],
          cwd: home.path,
          env: { NO_COLOR: "1" },
        }).output();
        const said = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
        if (scenario === "dns-rebinding-protection") {
          // Its second check wants a loopback Origin accepted. We refuse every Origin: no web page is a client.
          assert.match(said, /localhost-host-rebinding-rejected\].*SUCCESS/);
          return assert.match(said, /valid localhost Host\/Origin headers, got 403/);
        }
        assert.equal(code, 0, said);
        assert.match(said, /Passed: [1-9]\d*\/\d+, 0 failed/);
      });
    }
  }
  await new Promise((resolve) => proxy.close(resolve));
});
