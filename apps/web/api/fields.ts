import { z } from 'zod';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const described = new WeakMap<z.ZodType, JsonSchema>();

/** What a schema accepts, as JSON Schema. */
export function describeInput(schema: z.ZodType): JsonSchema {
  let description = described.get(schema);
  if (!description) {
    description = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
    described.set(schema, description);
  }
  return description;
}

/**
 * Gives the text fields of an address or a form the types that the schema expects. A repeated name makes a
 * list where one is expected; otherwise the last wins, so a hidden `false` can stand before a checkbox.
 */
export function readFields(
  schema: z.ZodObject,
  fields: Iterable<readonly [string, string]>,
): Record<string, unknown> {
  const { properties = {} } = describeInput(schema);
  const input: Record<string, unknown> = {};
  for (const [name, text] of fields) {
    if (!Object.hasOwn(properties, name)) continue;
    const choices = choicesOf(properties[name]);
    const list = choices.find(({ type }) => type === 'array');
    if (list) {
      const items = (input[name] ??= []) as unknown[];
      if (text !== '') items.push(convert(text, choicesOf(list.items)));
    } else {
      input[name] = convert(text, choices);
    }
  }
  return input;
}

function choicesOf(schema: unknown): JsonSchema[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const { anyOf, type } = schema as JsonSchema;
  return anyOf?.flatMap(choicesOf) ?? [type].flat().map((one) => ({ ...schema, type: one }));
}

/** Text that does not convert stays text, for the schema to refuse. */
function convert(text: string, choices: JsonSchema[]): unknown {
  const accepts = (...types: string[]): boolean => choices.some(({ type }) => types.includes(String(type)));
  if (text === '') return accepts('null') ? null : undefined;
  if (accepts('boolean') && /^(true|on|false)$/.test(text)) return text !== 'false';
  if (accepts('number', 'integer') && text.trim() !== '' && !Number.isNaN(Number(text))) return Number(text);
  return text;
}
