import type { ComponentProps, ReactNode } from 'react';
import { ApiForm } from './ApiForm';

type ActionProps = ComponentProps<typeof ApiForm> & {
  /** The button's classes. */
  look?: string;
  /** What it acts on, for those who cannot see which row it is in. */
  subject?: string;
};

/** One button that calls one route. */
export function Action({ look = 'small', subject, children, ...form }: ActionProps): ReactNode {
  return (
    <ApiForm className="action" {...form}>
      <button className={`button ${look}`}>
        {children}
        {subject && <span className="visually-hidden">: {subject}</span>}
      </button>
    </ApiForm>
  );
}
