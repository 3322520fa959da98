import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chmodSync, existsSync, lstatSync, statSync, symlinkSync } from "node:fs";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { jsonSettings } from "../../../../server/cli/setup/json_settings.ts";
import { scratchComputer } from "./scratch_computer.ts";

const [CURSOR, CODEX] = [".cursor/mcp.json", ".codex/config.toml"];
const plain = (value) => JSON.parse(JSON.stringify(value));

const JSON_FILE = `// My servers
{
\t"theme": "dark", /* easier on the eyes */
\t"mcpServers": {
\t\t// for work
\t\t"tickets": { "command": "t", "env": { "KEY": "s3cret" } }, // renew in May
\t\t"big": { "id": 12345678901234567890 },
\t},
}
`;
const TOML_FILE = `# My settings
model = "large" # for now
notes = """
[mcp_servers.lighthand]
command = "only text"
"""

[mcp_servers.tickets]
args = [
  ["a"], # nested
]
id = 1234567890123456789
`;
const SAVED_AS = {
  "as typed": (text) => text,
  "with CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "with a BOM": (text) => `\uFEFF${text}`,
};

for (const [how, save] of Object.entries(SAVED_AS)) {
  Deno.test(`settings saved ${how} gain our entry, and removing it gives back every byte`, () => {
    using mac = scratchComputer();
    mac.write(CURSOR, save(JSON_FILE));
    mac.write(CODEX, save(TOML_FILE));
    assert.equal(mac.setup().status, 0);
    const entry = { command: mac.program, args: ["mcp", "--connect", "--compact"] };
    assert.deepEqual(parse(mac.read(CURSOR).trimStart()).mcpServers.lighthand, { type: "stdio", ...entry });
    const toml = parseToml(mac.read(CODEX).trimStart(), { integersAsBigInt: true });
    assert.deepEqual(plain(toml.mcp_servers.lighthand), entry);
    for (const file of [CURSOR, CODEX]) assert.equal(/(?<!\r)\n/.test(mac.read(file)), how !== "with CRLF");
    assert.equal(mac.setup({ remove: true }).status, 0);
    assert.deepEqual([mac.read(CURSOR), mac.read(CODEX)], [save(JSON_FILE), save(TOML_FILE)]);
  });
}

Deno.test("an empty file, or one with only a comment, is filled", () => {
  using mac = scratchComputer();
  for (const text of ["", " \n", "\uFEFF", "// later", "{}", '{"mcpServers":{}}', '{"a":1}']) {
    mac.write(CURSOR, text);
    assert.equal(mac.setup().status, 0, text);
    const errors = [];
    assert.equal(parse(mac.read(CURSOR).trimStart(), errors).mcpServers.lighthand.command, mac.program);
    assert.deepEqual(errors, []);
  }
  for (
    const text of ["", "# later", 'mcp_servers.other.command = "x"', '[mcp_servers]\nlighthand = { command = "old" }']
  ) {
    mac.write(CODEX, text);
    assert.equal(mac.setup().status, 0, text);
    assert.equal(parseToml(mac.read(CODEX)).mcp_servers.lighthand.command, mac.program);
  }
});

Deno.test("an earlier entry is brought up to date, and keeps what the user added", () => {
  using mac = scratchComputer();
  mac.write(
    CURSOR,
    '{"mcpServers": {"lighthand": {\n"url": "http://x", // was HTTP\n"env": {"LIGHTHAND_MODELS": "/m", "LIGHTHAND_HOME": "/h"}}}}',
  );
  mac.write(
    CODEX,
    '[mcp_servers."lighthand"]\ncommand = "old"\n# slow disk\ntool_timeout_sec = 600\n[other]\na = 1\n' +
      '[mcp_servers.lighthand.env]\nLIGHTHAND_MODELS = "/m"\n',
  );
  assert.equal(mac.setup().status, 0);
  const entry = { command: mac.program, args: ["mcp", "--connect", "--compact"], env: { LIGHTHAND_MODELS: "/m" } };
  assert.deepEqual(JSON.parse(mac.read(CURSOR).replace("// was HTTP", "")).mcpServers.lighthand, {
    type: "stdio",
    ...entry,
  });
  assert.deepEqual(plain(parseToml(mac.read(CODEX))), {
    mcp_servers: { lighthand: { ...entry, tool_timeout_sec: 600 } },
    other: { a: 1 },
  });
  assert.match(mac.read(CURSOR) + mac.read(CODEX), /was HTTP[^]*# slow disk/);
});

Deno.test("a file that cannot be understood is left alone, with the cause and without its secrets", () => {
  const cases = [
    [CURSOR, '{\n"key": "s3cret"\n"b": 1}', /line 3 is not valid JSON/],
    [CURSOR, "[]", /does not hold an object/],
    [CURSOR, '{"mcpServers": []}', /"mcpServers" is not an object/],
    [CURSOR, '{"mcpServers": {}, "mcpServers": {"a": {}}}', /written twice/],
    [CURSOR, Buffer.from("\uFEFF{}", "utf16le"), /not saved as UTF-8/],
    [CODEX, 'a = 1\nkey = "s3cret\n', /line 2 is not valid TOML/],
    [CODEX, 'mcp_servers = { a = { command = "s3cret" } }', /cannot be added to/],
  ];
  for (const [file, content, cause] of cases) {
    using mac = scratchComputer();
    const path = mac.write(file, content);
    mac.folder(".lmstudio");
    const { status, said } = mac.setup();
    assert.equal(status, 1);
    assert.match(said, cause);
    assert.match(said, /add this yourself:[^]*--connect/);
    assert.doesNotMatch(said, /s3cret/);
    assert(Buffer.from(content).equals(Deno.readFileSync(path)));
    assert.match(mac.read(".lmstudio/mcp.json"), /lighthand/, "the other clients are still registered");
  }
});

Deno.test("a link stays a link, modes are kept, and no backup replaces another", {
  ignore: Deno.build.os === "windows",
}, () => {
  using mac = scratchComputer();
  const target = mac.write("dotfiles/mcp.json", JSON_FILE, 0o640);
  mac.folder(".cursor");
  mac.folder(".codex");
  symlinkSync("../dotfiles/mcp.json", mac.at(CURSOR));
  symlinkSync("../dotfiles/new.toml", mac.at(CODEX));
  mac.setup();
  const registered = mac.read(CURSOR);
  assert.match(registered, /lighthand/);
  mac.setup({ remove: true });
  const backups = [`${CURSOR}.lighthand-backup`, `${CURSOR}.lighthand-backup-2`];
  assert.deepEqual(backups.map(mac.read), [JSON_FILE, registered]);
  const modes = [target, ...backups.map(mac.at), mac.at("dotfiles/new.toml")].map((it) => statSync(it).mode & 0o777);
  assert.deepEqual(modes, [0o640, 0o640, 0o640, 0o600]);
  assert([CURSOR, CODEX].every((file) => lstatSync(mac.at(file)).isSymbolicLink()));
  assert(!existsSync(`${target}.lighthand-backup`));

  chmodSync(target, 0o444);
  assert.match(mac.setup().said, /left alone, because it is read-only/);
  assert.equal(mac.read(CURSOR), JSON_FILE);
});

Deno.test("what a client saves while the user decides is kept", () => {
  using mac = scratchComputer();
  mac.write(".claude.json", '{"starts": 1}');
  mac.setup({ answer: () => Boolean(mac.write(".claude.json", '{"starts": 2}')) });
  const { starts, mcpServers } = JSON.parse(mac.read(".claude.json"));
  assert.deepEqual([starts, mcpServers.lighthand.command], [2, mac.program]);
});

Deno.test("however JSON is spaced and commented, an edit changes our entry alone", async () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n  ", " // c,}\n", "/* c, */");
  const gaps = fc.array(gap, { minLength: 9, maxLength: 9 });
  const names = fc.shuffledSubarray(["a", "b", "lighthand"]);
  const entry = fc.constantFrom(undefined, { command: 'C:\\a "b"\\é.exe', args: ["$&"] });
  const property = fc.property(names, gaps, fc.boolean(), entry, (keys, spaces, trailing, value) => {
    let used = 0;
    const space = () => spaces[used++];
    const listed = keys.map((key) => `${space()}"${key}":{"n":1}${space()}`).join(",");
    const before = `{${space()}"s":{${listed}${trailing && listed ? "," : ""}${space()}}${space()}}`;
    const after = jsonSettings.withEntry(before, "s", value);
    const errors = [];
    const parsed = parse(after, errors, { allowTrailingComma: trailing });
    assert.deepEqual([parsed, errors], [plain({ s: { ...parse(before).s, lighthand: value } }), []]);
    assert.equal(after.split("c,").length, before.split("c,").length);
  });
  await fc.assert(property, { seed: 8, numRuns: 1000 });
});
