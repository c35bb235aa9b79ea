import type { ReactNode } from 'react';
import type { Explanation } from '#core/api/thread';

/** Why a reply was judged as it was. */
export function Reasons({ explanation: { summary, reasons } }: { explanation: Explanation }): ReactNode {
  return (
    <div className="reasons" role="status">
      <p>{summary}</p>
      {reasons.length > 0 && (
        <ul>
          {reasons.map(({ text, effect }, index) => (
            <li key={index}>
              <span className={effect < 0 ? 'effect against' : 'effect'} title="Points of answer probability">
                {effect < 0 ? '−' : '+'}
                {Math.round(Math.abs(effect) * 100)}
              </span>
              <span>{text}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
