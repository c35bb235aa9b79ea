import { useId, type InputHTMLAttributes, type ReactNode, type SelectHTMLAttributes } from 'react';

interface Words {
  label: string;
  hint?: ReactNode;
}

/** The hint stands outside the label, so that the control's name is the label alone. */
function Labelled({
  label,
  hint,
  children,
}: Words & { children: (ties: { id: string; 'aria-describedby'?: string }) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Field({ label, hint, ...input }: Words & InputHTMLAttributes<HTMLInputElement>): ReactNode {
  return <Labelled {...{ label, hint }}>{(ties) => <input {...ties} {...input} />}</Labelled>;
}

type ChoiceProps = Words &
  SelectHTMLAttributes<HTMLSelectElement> & {
    options: readonly (readonly [value: string | number, label: string])[];
  };

export function Choice({ label, hint, options, ...select }: ChoiceProps): ReactNode {
  return (
    <Labelled {...{ label, hint }}>
      {(ties) => (
        <select {...ties} {...select}>
          {options.map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

/** A browser sends nothing for an empty checkbox, so a hidden `false` stands before it. */
export function Toggle({ label, hint, name, isOn }: Words & { name: string; isOn?: boolean }): ReactNode {
  return (
    <div className="toggle">
      <input type="hidden" name={name} value="false" />
      <label className="check">
        <input type="checkbox" name={name} value="true" defaultChecked={isOn} />
        {label}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}
