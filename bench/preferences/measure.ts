import { indexOfLargest } from '#ml/preferences/matrix';
import type { NumberedTuple, Predictor } from './sets';

export function hitRate(predict: Predictor, tuples: readonly NumberedTuple[]): number {
  return (
    predict(tuples).filter((scores, line) => indexOfLargest(scores) === tuples[line]!.picked).length /
    tuples.length
  );
}

export function percent(hits: readonly boolean[]): string {
  return ((100 * hits.filter(Boolean).length) / hits.length).toFixed(1);
}

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHead(...cells: string[]): void {
  printRow(...cells);
  printRow(...cells.map(() => '---'));
}
