import { redirect, unstable_rethrow } from 'next/navigation';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { requireRole, type Role, type Viewer } from '#core/viewer';
import type { Services } from '#services/index';
import { readFields } from '../api/fields';
import { ProblemPage } from '../components/ProblemPage';
import { currentExchange, siteHost } from './host';
import { parseInput, problemOf, type Problem } from './problems';
import { currentViewer } from './viewer';

interface PageDeclaration<Input extends z.ZodObject> {
  role: Role;
  /** The path's parameters and the query's, together. */
  input?: Input;
  render(context: {
    viewer: Viewer;
    services: Services;
    input: z.output<Input>;
  }): ReactNode | Promise<ReactNode>;
  /** Replaces the site's usual page for a failure. */
  renderProblem?(problem: Problem): ReactNode;
}

interface PageProps {
  params: Promise<Record<string, string>>;
  searchParams: Promise<Record<string, string | string[]>>;
}

const NO_INPUT = z.object({});

/** A page that checks the role, validates its address, and turns a failure into a page with the right status. */
export function definePage<Input extends z.ZodObject = typeof NO_INPUT>(
  page: PageDeclaration<Input>,
): (props: PageProps) => Promise<ReactNode> {
  const schema = (page.input ?? NO_INPUT) as Input;
  return async function Page({ params, searchParams }) {
    const query = Object.entries(await searchParams).flatMap(([name, values]) =>
      [values].flat().map((value) => [name, value] as const),
    );
    try {
      const viewer = await currentViewer();
      requireRole(viewer, page.role);
      const input = parseInput(schema, readFields(schema, [...query, ...Object.entries(await params)]));
      return await page.render({ viewer, services: siteHost().services, input });
    } catch (error) {
      unstable_rethrow(error);
      const problem = problemOf(error);
      const exchange = currentExchange();
      if (problem.code === 'unauthenticated' && !page.renderProblem) {
        redirect(`/sign-in?${new URLSearchParams({ next: exchange.path })}`);
      }
      exchange.status = problem.status;
      return page.renderProblem?.(problem) ?? <ProblemPage {...problem} />;
    }
  };
}
