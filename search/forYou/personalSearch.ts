import type { PersonalSearch } from '#core/api/forYou';
import type { SearchRequest } from '#core/api/search';
import { sum } from '#ml/numbers';
import { analyse } from '../indexing/document';
import { parseQuery } from '../query/parseQuery';
import { resolveQuery, type QueryTerm } from '../query/resolveQuery';
import { search } from '../search';
import { labelTerm } from '../text/tokens';
import { personalise, type Searching } from './personalise';
import type { PersonalScope } from './personalScope';
import { profileOf } from './profile';

const HIGHLIGHTED_TERMS = 16;
/** An answer is not replaced by one that lacks this share of the query's weight, unless the question holds it. */
const MOST_LOST_WEIGHT = 0.3;

/** The plain search over the forums as this person weighs them, with the answers that they are expected to pick. */
export async function personalSearch(scope: PersonalScope, request: SearchRequest): Promise<PersonalSearch> {
  const { response } = await search(scope, request);
  const searching = searchingOf(scope, response.didYouMean ?? request.q);
  return { ...response, ...(await personalise(scope, await profileOf(scope), response.results, searching)) };
}

/** Many searches change no answer, so nothing is worked out until it is asked for. */
function searchingOf(scope: PersonalScope, text: string): Searching {
  let known: { terms: QueryTerm[]; labels: string[] } | undefined;
  const query = (): NonNullable<typeof known> => {
    if (known) return known;
    const parsed = parseQuery(text);
    return (known = { terms: resolveQuery(scope, parsed).terms, labels: parsed.labels });
  };
  return {
    weights: () =>
      new Map(
        query()
          .terms.slice(0, HIGHLIGHTED_TERMS)
          .map(({ term, weight }) => [term, weight]),
      ),
    insistsOn(thread, plain, other) {
      const { terms, labels } = query();
      if (plain.author !== other.author && labels.includes(labelTerm('author', plain.author))) return true;
      const most = MOST_LOST_WEIGHT * sum(terms.map(({ weight }) => weight));
      const isTooMuch = (lost: QueryTerm[]): boolean => sum(lost.map(({ weight }) => weight)) > most;
      const { title, problem } = scope.document(thread.id);
      const unasked = terms.filter(({ id }) => !title.includes(id) && !problem.includes(id));
      if (!isTooMuch(unasked)) return false;
      const plainTerms = analyse([plain.text]).terms;
      const supplied = unasked.filter(({ term }) => plainTerms.includes(term));
      if (!isTooMuch(supplied)) return false;
      const otherTerms = analyse([other.text]).terms;
      return isTooMuch(supplied.filter(({ term }) => !otherTerms.includes(term)));
    },
  };
}
