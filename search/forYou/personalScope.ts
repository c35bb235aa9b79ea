import type { ForumStance, Stance } from '#core/api/forYou';
import type { Role } from '#core/viewer';
import { stancesOf } from '#store/people';
import type { StoredThread } from '#store/readThread';
import type { CandidateIndex } from '../engines/candidateIndex';
import { narrowed } from '../filters';
import { Scope, type ForumSummary, type VisibleDocument } from '../scope';

/** What a stance multiplies a thread's score by. */
const STANCE_WEIGHTS: Record<Stance, number> = { raise: 1.4, normal: 1, lower: 0.6, block: 0 };

/** Who is asking, as far as a search thread is told. There is no id until something is kept about them. */
export interface Person {
  role: Role;
  id?: number;
}

/** Search as one person has set it up: with some forums raised or lowered, and others left out. */
export class PersonalScope extends Scope {
  readonly #stances: Map<number, Stance>;
  readonly #threads = new Map<number, StoredThread | undefined>();
  readonly #documents: VisibleDocument[][] = [];
  #forums?: ForumSummary[];
  override readonly index: CandidateIndex;

  constructor(
    plain: Scope,
    readonly personId: number | undefined,
  ) {
    super(plain.store, plain.viewer, plain.index);
    this.#stances = stancesOf(plain.store, personId);
    // The engine is told too, or a large blocked forum would use up the candidates.
    this.index = ![...this.#stances.values()].includes('block')
      ? plain.index
      : {
          candidates: (request) =>
            plain.index.candidates({
              ...request,
              filter: narrowed(request.filter, { forumIds: this.forumIds('raise', 'normal', 'lower') }),
            }),
        };
  }

  stanceOn(forumId: number): Stance {
    return this.#stances.get(forumId) ?? 'normal';
  }

  forumIds(...stances: Stance[]): number[] {
    return this.forums().flatMap(({ id }) => (stances.includes(this.stanceOn(id)) ? id : []));
  }

  forumStances(): ForumStance[] {
    return this.forums().map(({ id, name }) => ({ name, stance: this.stanceOn(id) }));
  }

  override forums(): ForumSummary[] {
    return (this.#forums ??= super.forums());
  }

  /** Read once, since choosing an answer needs the threads that the search has just read. */
  override thread(id: number): StoredThread | undefined {
    if (!this.#threads.has(id)) this.#threads.set(id, super.thread(id));
    return this.#threads.get(id);
  }

  /** The document of a thread that a search in this scope has found. */
  document(id: number): VisibleDocument {
    return this.#documents.flat().find(({ threadId }) => threadId === id)!;
  }

  override documents(threadIds: readonly number[]): VisibleDocument[] {
    const documents = super.documents(threadIds);
    this.#documents.push(documents);
    if (this.#stances.size === 0) return documents;
    for (const document of documents) document.forumWeight *= STANCE_WEIGHTS[this.stanceOn(document.forumId)];
    return documents.filter(({ forumId }) => this.stanceOn(forumId) !== 'block');
  }
}
