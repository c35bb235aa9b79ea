/** Calls the site's API from the browser. A failure's message is a sentence that can be shown. */
export async function callApi<Output>(path: string, init?: RequestInit): Promise<Output> {
  const response = await fetch(path, init).catch(() => undefined);
  if (response?.status === 204) return undefined as Output;
  const body: unknown = await response?.json().catch(() => undefined);
  if (response?.ok) return body as Output;
  const message = (body as { error?: { message?: string } } | undefined)?.error?.message;
  throw new Error(message ?? 'The site could not be reached; check your connection and try again.');
}
