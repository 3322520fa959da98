import { jsonSchema, paramsSchema } from "../../engine/runtime/arguments.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import { VERSION } from "../../engine/version.ts";

const json = (schema: object): object => ({ "application/json": { schema } });
const failure = { $ref: "#/components/responses/Failure" };

export function openApiDocument(runner: CommandRunner, origin: string): object {
  const commandPaths = [...runner.commands.values()].map((command) => [`/v1/commands/${command.id}`, {
    post: {
      operationId: command.id,
      summary: command.title,
      description: command.description,
      requestBody: { content: json(jsonSchema(paramsSchema(command))) },
      responses: { 200: { $ref: "#/components/responses/Result" }, 400: failure, 403: failure, 503: failure },
    },
  }]);
  return {
    openapi: "3.1.0",
    info: { title: "Lighthand", version: VERSION },
    servers: [{ url: origin }],
    security: [{ agentToken: [] }],
    paths: {
      "/v1/commands": {
        get: {
          operationId: "listCommands",
          summary: "List commands",
          parameters: [{ name: "filter", in: "query", schema: { type: "string" } }],
          responses: { 200: { description: "The commands.", content: json({ type: "object" }) }, 403: failure },
        },
      },
      ...Object.fromEntries(commandPaths),
    },
    components: {
      securitySchemes: { agentToken: { type: "http", scheme: "bearer" } },
      responses: {
        Result: {
          description: "The result, or {job, done, total} after 45 s. A picture comes as its bytes, with its " +
            "description as percent-encoded JSON in the Lighthand-Result header.",
          content: { ...json({ type: "object" }), "image/jpeg": {}, "image/png": {} },
        },
        Failure: {
          description: "What was wrong, and what to do.",
          content: json({ type: "object", properties: { error: { type: "string" } }, required: ["error"] }),
        },
      },
    },
  };
}
