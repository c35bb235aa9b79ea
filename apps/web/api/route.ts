import { z } from 'zod';
import type { Role, Viewer } from '#core/viewer';
import type { Services } from '#services/index';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

interface RouteContext<Input> {
  viewer: Viewer;
  services: Services;
  input: Input;
  request: Request;
  /** The origin at which the client reached the site. */
  origin: string;
}

interface RouteFacts {
  method: Method;
  /** Such as `/api/v1/threads/{threadId}`. */
  path: string;
  /** The least role that may call it. */
  role: Role;
  summary: string;
  /** The media type of a route that makes its own `Response`. */
  produces?: string;
  /** Whether the body is a file, which the route streams itself. Its input is then in the query. */
  takesFile?: boolean;
  /** Whether it keeps something for a visitor, who is then given a token. */
  remembersVisitor?: boolean;
}

/** What a route returns: its declared output, its own response, or nothing. */
type Returned<Output> = (Output extends z.ZodType ? z.output<Output> : void) | Response;

interface Declaration<Input extends z.ZodObject, Output> extends RouteFacts {
  /** The path's parameters together with the query's (GET, DELETE) or the body's fields. */
  input?: Input;
  output?: Output;
  handle(context: RouteContext<z.output<Input>>): NoInfer<Returned<Output> | Promise<Returned<Output>>>;
}

export interface Route extends RouteFacts {
  input: z.ZodObject;
  output?: z.ZodType;
  handle(context: RouteContext<Record<string, unknown>>): unknown;
}

const NO_INPUT = z.object({});

/** One declaration serves JSON clients and HTML forms, and is the route's entry in the OpenAPI document. */
export function defineRoute<
  Input extends z.ZodObject = typeof NO_INPUT,
  Output extends z.ZodType | undefined = undefined,
>(declaration: Declaration<Input, Output>): Route {
  return { ...declaration, input: declaration.input ?? NO_INPUT };
}

export function hasBody(method: Method): boolean {
  return method !== 'GET' && method !== 'DELETE';
}
