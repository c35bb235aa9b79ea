import { UnburyError } from '#core/errors';

const MAX_BODY_BYTES = 1024 * 1024;

export type Body = { json: Record<string, unknown> } | { fields: [string, string][] };

export function isForm(request: Request): boolean {
  return /^(application\/x-www-form-urlencoded|multipart\/form-data)/i.test(
    request.headers.get('content-type') ?? '',
  );
}

/** A JSON object or a form's fields. An uploaded file becomes a `data:` address. */
export async function readBody(request: Request): Promise<Body> {
  const bytes = await readCapped(request);
  if (bytes.length === 0) return { fields: [] };
  const content = new Response(bytes, { headers: request.headers });
  try {
    if (isForm(request)) return { fields: await fieldsOf(await content.formData()) };
    const json: unknown = await content.json();
    if (typeof json === 'object' && json && !Array.isArray(json)) return { json: { ...json } };
  } catch {
    // Every unreadable body gets the same advice.
  }
  throw new UnburyError('invalid', 'The request body could not be read; send a JSON object or a form.');
}

async function readCapped(request: Request): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    size += part.value.length;
    if (size > MAX_BODY_BYTES)
      throw new UnburyError('too-large', 'The request body is over 1 MiB; send less.');
    chunks.push(part.value);
  }
  return Buffer.concat(chunks);
}

async function fieldsOf(form: FormData): Promise<[string, string][]> {
  const fields: [string, string][] = [];
  for (const [name, value] of form) {
    if (typeof value === 'string') fields.push([name, value]);
    else if (value.size > 0) {
      const base64 = Buffer.from(await value.arrayBuffer()).toString('base64');
      fields.push([name, `data:${value.type};base64,${base64}`]);
    }
  }
  return fields;
}
