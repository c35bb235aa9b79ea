import { UnburyError } from '#core/errors';
import { requireRole, type Viewer } from '#core/viewer';
import { currentExchange, siteHost } from '../server/host';
import { parseInput, problemOf, type Problem } from '../server/problems';
import { asRemembered, currentViewer, refuseUnknownKey } from '../server/viewer';
import { localPath } from '../text/addresses';
import { markup } from '../text/markup';
import { isForm, readBody, type Body } from './body';
import { readFields } from './fields';
import type { Route } from './route';

/** Answers a request from a table of routes. */
export async function dispatch(routes: readonly Route[], request: Request): Promise<Response> {
  // A browser that submits a form itself wants a page next; a script wants JSON.
  const wantsPage = isForm(request) && Boolean(request.headers.get('accept')?.includes('text/html'));
  const response = await answer(routes, request, wantsPage).catch((error: unknown) =>
    refuse(problemOf(error), request, wantsPage),
  );
  if (!response.headers.has('cache-control')) response.headers.set('cache-control', 'no-store');
  return response;
}

async function answer(routes: readonly Route[], request: Request, wantsPage: boolean): Promise<Response> {
  const url = new URL(request.url);
  const method = methodOf(request, url);
  const matches = routes.flatMap((route) => {
    const parameters = matchPath(route.path, url.pathname);
    return parameters ? [{ route, parameters }] : [];
  });
  const match = matches.find(({ route }) => route.method === method);
  if (!match) return refuseUnknown(matches.map(({ route }) => route.method));

  const { route, parameters } = match;
  const { origin } = currentExchange();
  if (method !== 'GET') refuseCrossSite(request, origin);
  const viewer = await currentViewer();
  refuseUnknownKey(viewer, request);
  requireRole(viewer, route.role);

  const body: Body = method === 'GET' || route.takesFile ? { fields: [] } : await readBody(request);
  const input = parseInput(route.input, {
    ...readFields(route.input, url.searchParams),
    ...('json' in body ? body.json : readFields(route.input, body.fields)),
    ...readFields(route.input, parameters),
  });
  const run = (as: Viewer): unknown =>
    route.handle({ viewer: as, services: siteHost().services, input, request, origin });
  const output = await (route.remembersVisitor ? asRemembered(viewer, run) : run(viewer));

  if (output instanceof Response) return output;
  if (wantsPage) {
    const location = localPath(url.searchParams.get('_next')) ?? cameFrom(request);
    return new Response(null, { status: 303, headers: { location } });
  }
  return route.output ? Response.json(output) : new Response(null, { status: 204 });
}

/** A form can only POST, so it names any other method in its address. */
function methodOf({ method }: Request, url: URL): string {
  if (method === 'HEAD') return 'GET';
  return (method === 'POST' && url.searchParams.get('_method')) || method;
}

function matchPath(pattern: string, path: string): [string, string][] | undefined {
  const [expected, given] = [pattern.split('/'), path.split('/')];
  if (expected.length !== given.length) return undefined;
  const parameters: [string, string][] = [];
  for (const [index, segment] of expected.entries()) {
    const value = given[index] ?? '';
    // The server has refused malformed escapes by now.
    if (segment.startsWith('{')) parameters.push([segment.slice(1, -1), decodeURIComponent(value)]);
    else if (segment !== value) return undefined;
  }
  return parameters;
}

/** Browsers say where a request comes from. Other clients say nothing, and carry no one else's cookies. */
function refuseCrossSite({ headers }: Request, origin: string): void {
  const site = headers.get('sec-fetch-site');
  if (site ? site === 'same-origin' : (headers.get('origin') ?? origin) === origin) return;
  throw new UnburyError('forbidden', 'This request came from another site; send it from this one.');
}

function cameFrom({ headers }: Request): string {
  const referrer = URL.parse(headers.get('referer') ?? '');
  return localPath(referrer && referrer.pathname + referrer.search) ?? '/';
}

function refuseUnknown(allowed: string[]): Response {
  if (allowed.length === 0) {
    throw new UnburyError('not-found', 'There is no such route; /api/v1/openapi.json lists them all.');
  }
  const allow = allowed.join(', ');
  const error = { code: 'usage', message: `This route does not take that method; use ${allow}.` };
  return Response.json({ error }, { status: 405, headers: { allow } });
}

function refuse({ code, status, heading, message }: Problem, request: Request, wantsPage: boolean): Response {
  if (!wantsPage) return Response.json({ error: { code, message } }, { status });
  const page = markup`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${heading}</title>
<main style="max-width: 34rem; margin: 18vh auto; padding: 1rem; font: 1rem/1.6 system-ui, sans-serif">
<h1>${heading}</h1>
<p>${message}</p>
<p><a href="${cameFrom(request)}">Go back</a></p>
</main>
</html>`;
  return new Response(page.text, { status, headers: { 'content-type': 'text/html; charset=utf-8' } });
}
