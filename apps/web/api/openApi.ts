import { z } from 'zod';
import { describeInput } from './fields';
import { hasBody, type Route } from './route';

const errorSchema = z.object({
  error: z.object({
    code: z.string(),
    message: z.string().describe('One sentence with the cause and the remedy.'),
  }),
});

/** An OpenAPI 3.1 document, made from the schemas that validate the requests. */
export function describeApi(
  routes: readonly Route[],
  { title, version, origin }: { title: string; version: string; origin: string },
): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) (paths[route.path] ??= {})[route.method.toLowerCase()] = describeRoute(route);
  return {
    openapi: '3.1.0',
    info: { title, version },
    servers: [{ url: origin }],
    paths,
    components: {
      responses: { failure: { description: 'A failure', content: asJson(errorSchema) } },
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } },
    },
  };
}

function describeRoute(route: Route): object {
  const { properties = {}, required = [] } = describeInput(route.input);
  const isInPath = (name: string): boolean => route.path.includes(`{${name}}`);
  const isInBody = (name: string): boolean => hasBody(route.method) && !route.takesFile && !isInPath(name);
  const fields = Object.entries(properties);
  const bodyFields = fields.filter(([name]) => isInBody(name));
  const schema = {
    type: 'object',
    properties: Object.fromEntries(bodyFields),
    required: required.filter(isInBody),
  };
  const content = route.takesFile ? { 'application/octet-stream': {} } : { 'application/json': { schema } };
  return {
    operationId: operationId(route),
    summary: route.summary,
    tags: [route.role],
    'x-role': route.role,
    // The empty requirement makes the key optional: a private site asks for one everywhere.
    security: route.role === 'visitor' ? [{}, { apiKey: [] }] : [{ apiKey: [] }],
    parameters: fields
      .filter(([name]) => !isInBody(name))
      .map(([name, schema]) => ({
        name,
        in: isInPath(name) ? 'path' : 'query',
        required: isInPath(name) || required.includes(name),
        schema,
      })),
    requestBody: route.takesFile || bodyFields.length > 0 ? { required: true, content } : undefined,
    responses: { ...describeSuccess(route), default: { $ref: '#/components/responses/failure' } },
  };
}

function describeSuccess({ output, produces }: Route): object {
  if (output) return { 200: { description: 'Done', content: asJson(output) } };
  if (produces) return { 200: { description: 'Done', content: { [produces]: {} } } };
  return { 204: { description: 'Done' } };
}

function asJson(schema: z.ZodType): object {
  return { 'application/json': { schema: z.toJSONSchema(schema, { unrepresentable: 'any' }) } };
}

/** `GET /api/v1/threads/{threadId}` is `getThreadsByThreadId`. */
function operationId({ method, path }: Route): string {
  const words = path
    .replace(/^\/api(\/v1)?/, '')
    .replaceAll('{', 'by/')
    .split(/\W+/);
  return method.toLowerCase() + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}
